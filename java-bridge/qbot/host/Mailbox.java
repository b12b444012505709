package qbot.host;

import java.security.AccessController;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Where a seat's robot thread and the Py4J thread meet. The robot cannot use the socket itself, but
 * parking and waking threads needs no permission.
 */
public final class Mailbox {
    /** The robots of the battle in progress. */
    static volatile List<Contestant> contestants = List.of();

    private final Thread host = Thread.currentThread();
    private final Map<String, Integer> places;
    private volatile Thread robot;
    private volatile byte[] frame;
    private volatile double[] command;
    private volatile byte[] lastFrame;
    private volatile boolean closed;
    private String[] notes;

    Mailbox(Map<String, Integer> places) {
        this.places = places;
    }

    /** The calling robot's mailbox. Any thread but a seat's own is punished by the sandbox. */
    @SuppressWarnings("removal")
    public static Mailbox open() {
        for (Contestant contestant : contestants) {
            if (contestant.mailbox != null && contestant.thread() == Thread.currentThread()) {
                contestant.mailbox.robot = Thread.currentThread();
                return contestant.mailbox;
            }
        }
        AccessController.checkPermission(new RuntimePermission("qbot.mailbox"));
        throw new SecurityException("The mailbox is for Qbot's own robot");
    }

    /** A robot's place in the battle, from the name that events give it. */
    public int placeOf(String name) {
        return places.get(name);
    }

    /** Posts a frame and waits for the command. Returns null if the round or the battle is called off. */
    public double[] exchange(double[] numbers, int count) {
        command = null;
        frame = Fields.first(count, numbers);
        LockSupport.unpark(host);
        while (command == null && !closed && !Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
        return command;
    }

    /** The colours, console line and debug properties that came with the last command, or null. */
    public String[] takeNotes() {
        String[] taken = notes;
        notes = null;
        return taken;
    }

    /** Posts the events that no command will answer, and ends the seat's round. */
    public void finish(double[] numbers, int count) {
        lastFrame = Fields.first(count, numbers);
        frame = null;
        LockSupport.unpark(host);
    }

    void reset() {
        frame = null;
        lastFrame = null;
    }

    boolean isReady() {
        return frame != null || lastFrame != null;
    }

    /** The frame that awaits a command; empty once the seat's round is over. */
    byte[] frame() {
        byte[] posted = frame;
        return posted == null || lastFrame != null ? Fields.EMPTY : posted;
    }

    byte[] lastFrame() {
        return lastFrame == null ? Fields.EMPTY : lastFrame;
    }

    void leaveNotes(String[] notes) {
        this.notes = notes;
    }

    void answer(byte[] packed) {
        if (frame != null && packed.length > 0) {
            frame = null;
            command = Fields.numbers(packed);
            LockSupport.unpark(robot);
        }
    }

    void close() {
        closed = true;
        LockSupport.unpark(robot);
    }
}
