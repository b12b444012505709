package qbot.host;

/** One robot made the battle impossible. The message completes a sentence that starts with its name. */
final class RobotFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int place;

    RobotFault(int place, String message) {
        super(message);
        this.place = place;
    }
}
