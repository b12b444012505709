package qbot.host;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobotSetup;
import robocode.control.RobotSpecification;

/** A battle as Python asks for it: the settings, the recording's file, then a jar, class and start per robot. */
final class Terms {
    /** One robot. A seat's commands come from Python. {@code start} is null for a random one. */
    static final class Entry {
        Path jar;
        String className;
        boolean seat;
        RobotSetup start;
    }

    final int rounds;
    final long timeoutNanos;
    /** The engine's limit on a turn, or 0 for lock-step. */
    final long turnNanos;
    final boolean console;
    /** Null if the battle is not recorded. */
    final Path recording;
    final List<Entry> entries = new ArrayList<>();
    private final double[] settings;
    private final boolean solo;

    Terms(List<byte[]> request) {
        settings = Fields.numbers(request.get(0));
        rounds = (int) settings[2];
        timeoutNanos = (long) (settings[7] * 1e9);
        turnNanos = (long) settings[8];
        console = settings[9] != 0;
        recording = request.get(1).length == 0 ? null : Path.of(Fields.text(request.get(1)));
        for (int i = 2; i < request.size(); i += 3) {
            Entry entry = new Entry();
            entry.jar = Path.of(Fields.text(request.get(i)));
            entry.className = Fields.text(request.get(i + 1));
            double[] numbers = Fields.numbers(request.get(i + 2));
            entry.seat = numbers[0] != 0;
            entry.start = numbers.length == 1 ? null : new RobotSetup(numbers[1], numbers[2], numbers[3]);
            entries.add(entry);
        }
        solo = turnNanos == 0 && entries.stream().filter(entry -> entry.seat).count() == 1;
    }

    /** One seat in lock-step: the engine can do nothing while that seat thinks, which allows two short cuts. */
    boolean isSolo() {
        return solo;
    }

    BattleSpecification specification(RobotSpecification[] robots) {
        BattlefieldSpecification field = new BattlefieldSpecification((int) settings[0], (int) settings[1]);
        return new BattleSpecification(
                field, rounds, (long) settings[4], settings[3], (int) settings[6], settings[5] != 0, robots);
    }
}
