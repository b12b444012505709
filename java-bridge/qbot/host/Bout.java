package qbot.host;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import robocode.control.RobotSpecification;

/** One battle as the Py4J thread drives it. Every wait here ends, with a result or with the robot to blame. */
final class Bout {
    private static final long POLL_NANOS = 500_000_000;

    private final Terms terms;
    private final Referee referee;
    private final RobotSpecification[] robots;
    private boolean begun;

    Bout(Terms terms) {
        this.terms = terms;
        referee = new Referee(terms);
        robots = new RobotSpecification[terms.entries.size()];
        Host.engine.addBattleListener(referee);
        Internals.repository().refresh();
        for (int place = 0; place < robots.length; place++) {
            Terms.Entry entry = terms.entries.get(place);
            // By address, since two robots may share a name and a version.
            String address = "jar:" + entry.jar.toFile().toURI() + "!/" + entry.className.replace('.', '/');
            RobotSpecification[] found = Internals.repository().loadSelectedRobots(address);
            if (found.length != 1) {
                Host.engine.removeBattleListener(referee);
                throw new RobotFault(place, "could not be loaded. Robocode says:\n" + referee.errors());
            }
            robots[place] = found[0];
        }
    }

    List<byte[]> startRound(long seed) {
        referee.permitRound(seed);
        if (!begun) {
            begun = true;
            Host.engine.runBattle(terms.specification(robots), false);
        }
        return frames();
    }

    List<byte[]> step(List<byte[]> commands, Line line) {
        if (terms.isSolo()) {
            referee.mailboxes.get(0).lend(line);
        }
        for (int seat = 0; seat < commands.size(); seat++) {
            referee.mailboxes.get(seat).answer(commands.get(seat));
        }
        return frames();
    }

    Line.Message takeUnserved() {
        return terms.isSolo() ? referee.mailboxes.get(0).takeUnserved() : null;
    }

    void decorate(List<byte[]> request) {
        String[] notes = request.stream().skip(1).map(Fields::text).toArray(String[]::new);
        referee.mailboxes.get((int) Fields.numbers(request.get(0))[0]).leaveNotes(notes);
    }

    byte[] picture() throws ReflectiveOperationException {
        return Pictures.pack(referee.picture());
    }

    /** The round's turns, then each robot's totals, last events, violation and console. */
    List<byte[]> endRound() throws IOException {
        referee.mailboxes.forEach(Mailbox::coast);
        await(referee::isRoundOver);
        if (terms.recording != null) {
            Files.write(terms.recording, referee.takeRecording());
        }
        return referee.standings();
    }

    /** Returns once the battle thread is gone: its clean-up closes jars that the next battle would be reading. */
    void close() throws InterruptedException {
        if (begun) {
            if (!referee.isComplete()) {
                Internals.battleManager().stop(false);
            }
            referee.callOff();
            await(referee::isFinished);
            referee.battleThread.join(10_000);
        }
        Host.engine.removeBattleListener(referee);
        Mailbox.contestants = List.of();
    }

    private List<byte[]> frames() {
        await(referee::areSeatsReady);
        List<byte[]> frames = new ArrayList<>(referee.mailboxes.size());
        for (Mailbox mailbox : referee.mailboxes) {
            frames.add(referee.isRoundOver() ? Fields.EMPTY : mailbox.frame());
        }
        return frames;
    }

    private void await(BooleanSupplier done) {
        long turnsSeen = -1;
        long since = 0;
        while (!done.getAsBoolean()) {
            if (referee.hasEnded() && !done.getAsBoolean()) {
                throw endedEarly();
            }
            long now = System.nanoTime();
            if (referee.progress != turnsSeen || referee.mailboxes.stream().anyMatch(Mailbox::isRelaying)) {
                turnsSeen = referee.progress;
                since = now;
            } else if (terms.timeoutNanos > 0 && now - since > terms.timeoutNanos) {
                throw referee.blame();
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        if (referee.broken) {
            throw endedEarly();
        }
    }

    private IllegalStateException endedEarly() {
        return new IllegalStateException("Robocode ended the battle early. " + referee.errors());
    }
}
