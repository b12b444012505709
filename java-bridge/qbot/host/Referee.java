package qbot.host;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import robocode.control.RobotSetup;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleFinishedEvent;
import robocode.control.events.BattleMessageEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;

/** One battle as the engine's thread sees it: seeds each round, holds it until Python asks, and keeps score. */
final class Referee extends BattleAdaptor {
    private static final int ERROR_LIMIT = 4000;
    private static final long FOR_EVER_MILLIS = Long.MAX_VALUE / 100;

    final List<Mailbox> mailboxes = new ArrayList<>();
    /** Changes whenever the engine gets anywhere. */
    volatile long progress;
    volatile Thread battleThread;
    volatile boolean broken;

    private final Terms terms;
    private final Thread host = Thread.currentThread();
    private final Map<String, Integer> places = new ConcurrentHashMap<>();
    private final Semaphore nextRound = new Semaphore(0);
    private final StringBuffer errors = new StringBuffer();
    private final ByteArrayOutputStream recording = new ByteArrayOutputStream();
    private Contestant[] contestants = {};
    private Object battle;
    private ITurnSnapshot lastTurn;
    private long seed;
    private volatile int roundsPlayed;
    private volatile boolean roundOver;
    private volatile boolean finished;
    private volatile boolean calledOff;

    Referee(Terms terms) {
        this.terms = terms;
        terms.entries.stream().filter(entry -> entry.seat).forEach(entry -> mailboxes.add(new Mailbox(places)));
    }

    /** The engine's log is its only call to a listener before a round has started, so it serves as the hook. */
    @Override
    public void onBattleMessage(BattleMessageEvent event) {
        if (battleThread == null && Thread.currentThread().getName().equals("Battle Thread")) {
            battleThread = Thread.currentThread();
            try {
                rig();
            } catch (RuntimeException | LinkageError failure) {
                errors.append(failure);
                broken = true;
            }
            awaitPermit();
        } else if (Thread.currentThread() == battleThread) {
            superviseLaunch(event.getMessage());
        }
    }

    /**
     * The engine starts a robot's thread and then waits for a signal that may already have come, which
     * costs up to ten seconds. An interrupt cuts that wait short; the engine logs it and interrupts itself
     * again for the next robot, and in between the wait is done here, without the race.
     */
    private void superviseLaunch(String message) {
        if (message.endsWith("Let the games begin!")) {
            battleThread.interrupt();
        } else if (message.endsWith(" interrupted.")) {
            for (Contestant contestant : contestants) {
                if (contestant.mailbox == null) {
                    contestant.awaitLaunch();
                }
            }
        }
    }

    private void rig() {
        battle = Internals.get(Internals.battleManager(), "battle");
        List<?> peers = (List<?>) Internals.get(battle, "robots");
        if (peers.size() != terms.entries.size()) {
            throw new IllegalStateException("Only " + peers.size() + " robots were loaded");
        }
        Contestant[] rigged = new Contestant[peers.size()];
        for (int place = 0, seat = 0; place < rigged.length; place++) {
            Object peer = peers.get(place);
            Mailbox mailbox = terms.entries.get(place).seat ? mailboxes.get(seat++) : null;
            rigged[place] = new Contestant(place, peer, mailbox, terms);
            for (String name : List.of("getName", "getAnnonymousName")) {
                places.put((String) Internals.call(Internals.method(peer, name), peer), place);
            }
        }
        contestants = rigged;
        Mailbox.contestants = List.of(rigged);
        RobotSetup[] starts = terms.entries.stream().map(entry -> entry.start).toArray(RobotSetup[]::new);
        Internals.set(battle, "initialRobotSetups", starts);
        // Woken one at a time, the first seat would wait for a command that needs the second's frame.
        Internals.set(battle, "parallelOn", mailboxes.size() > 1);
        Internals.set(battle, "millisWait", terms.turnNanos == 0 ? FOR_EVER_MILLIS : terms.turnNanos / 1_000_000);
        Internals.set(battle, "nanoWait", (int) Math.max(1, terms.turnNanos % 1_000_000));
    }

    private void awaitPermit() {
        nextRound.acquireUninterruptibly();
        Internals.seed(seed);
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        Thread.interrupted();
        progress++;
        if (terms.recording != null) {
            recording.writeBytes(Pictures.pack(event.getStartSnapshot()));
        }
        // The seats were launched without a wait, so that all of them could post their frames of time 0.
        for (Contestant contestant : contestants) {
            contestant.beforeRound();
        }
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        progress++;
        lastTurn = event.getTurnSnapshot();
        IRobotSnapshot[] robots = lastTurn.getRobots();
        for (Contestant contestant : contestants) {
            contestant.afterTurn(robots[contestant.place].getOutputStreamSnapshot());
        }
        if (terms.recording != null) {
            recording.writeBytes(Pictures.pack(lastTurn));
        }
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        if (calledOff) {
            return;
        }
        if ((Boolean) Internals.get(battle, "isAborted")) {
            broken = true;
            return;
        }
        for (Contestant contestant : contestants) {
            contestant.afterRound();
        }
        Internals.set(battle, "inactivityEnergy", 0.0);
        roundsPlayed++;
        roundOver = true;
        LockSupport.unpark(host);
        awaitPermit();
    }

    @Override
    public void onBattleFinished(BattleFinishedEvent event) {
        finished = true;
        LockSupport.unpark(host);
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        if (errors.length() < ERROR_LIMIT) {
            errors.append(event.getError()).append('\n');
        }
    }

    void permitRound(long seed) {
        this.seed = seed;
        mailboxes.forEach(Mailbox::reset);
        roundOver = false;
        nextRound.release();
    }

    void callOff() {
        calledOff = true;
        mailboxes.forEach(Mailbox::close);
        nextRound.release(2);
    }

    boolean areSeatsReady() {
        for (Mailbox mailbox : mailboxes) {
            if (!mailbox.isReady()) {
                return roundOver;
            }
        }
        return true;
    }

    boolean isRoundOver() {
        return roundOver;
    }

    boolean isComplete() {
        return roundsPlayed == terms.rounds;
    }

    boolean isFinished() {
        return finished;
    }

    boolean hasEnded() {
        return broken || finished || (battleThread != null && !battleThread.isAlive());
    }

    String errors() {
        return errors.toString();
    }

    RuntimeException blame() {
        String silence = "gave no command for " + terms.timeoutNanos / 1e9 + " s";
        for (Contestant contestant : contestants) {
            if (contestant.mailbox == null && contestant.isThinking()) {
                return new RobotFault(contestant.place, "hung: it " + silence + ". If it is only slow, raise the timeout.");
            }
        }
        return new IllegalStateException("Robocode " + silence + ".\n" + errors);
    }

    ITurnSnapshot picture() throws ReflectiveOperationException {
        return roundOver ? lastTurn : Pictures.take(battle);
    }

    byte[] takeRecording() {
        byte[] taken = recording.toByteArray();
        recording.reset();
        return taken;
    }

    List<byte[]> standings() {
        List<byte[]> fields = new ArrayList<>(List.of(Fields.of(lastTurn.getTurn())));
        IRobotSnapshot[] robots = lastTurn.getRobots();
        for (Contestant contestant : contestants) {
            contestant.requireStarted();
            fields.add(contestant.totals(robots[contestant.place].getScoreSnapshot()));
            fields.add(contestant.mailbox == null ? Fields.EMPTY : contestant.mailbox.lastFrame());
            fields.add(Fields.of(contestant.violation()));
            fields.add(Fields.of(contestant.console()));
        }
        return fields;
    }
}
