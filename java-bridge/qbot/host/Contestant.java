package qbot.host;

import java.awt.geom.Rectangle2D;
import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import robocode.control.snapshot.IScoreSnapshot;
import robocode.control.snapshot.RobotState;

/** One robot inside the engine: its start each round, its thread, its console and its punishments. */
final class Contestant {
    private static final int CONSOLE_LIMIT = 1 << 20;
    /** Enough to explain why a robot did not start. */
    private static final int GLIMPSE_LIMIT = 2000;
    private static final long LAST_WORDS_NANOS = 200_000_000;
    private static final Pattern SKIP = Pattern.compile("^SYSTEM: .* skipped turn \\d+$", Pattern.MULTILINE);

    final int place;
    /** Null for a Java robot. */
    final Mailbox mailbox;
    private final Object peer;
    private final Terms terms;
    private final Object proxy;
    private final Object threads;
    private final Object statistics;
    private final Set<?> violations;
    private final Field runThread;
    private final Field robot;
    private final Field state;
    private final Field overDriving;
    private final Field scoring;
    private final AtomicBoolean sleeping;
    private final AtomicBoolean running;
    private final Rectangle2D box;
    private final StringBuilder console = new StringBuilder();
    private boolean buried;
    private boolean neverRan;
    private int skippedTurns;
    private String violation = "";

    Contestant(int place, Object peer, Mailbox mailbox, Terms terms) {
        this.place = place;
        this.peer = peer;
        this.mailbox = mailbox;
        this.terms = terms;
        proxy = Internals.get(peer, "robotProxy");
        threads = Internals.get(proxy, "robotThreadManager");
        statistics = Internals.get(peer, "statistics");
        violations = (Set<?>) Internals.get(proxy, "securityViolations");
        runThread = Internals.field(threads.getClass(), "runThread");
        robot = Internals.field(proxy.getClass(), "robot");
        state = Internals.field(peer.getClass(), "state");
        overDriving = Internals.field(peer.getClass(), "isOverDriving");
        scoring = Internals.field(statistics.getClass(), "isActive");
        sleeping = (AtomicBoolean) Internals.get(peer, "isSleeping");
        running = (AtomicBoolean) Internals.get(peer, "isRunning");
        box = (Rectangle2D) Internals.get(peer, "boundingBox");
        if (mailbox != null && terms.isSolo()) {
            mailbox.floor = sleeping;
        }
    }

    /** Waits for the robot's command of time 0, however slow it is to start. */
    void beforeRound() {
        awaitRest(() -> true);
        neverRan |= !running.get() && violations.isEmpty() && Internals.get(robot, proxy) == null;
        buried = false;
        console.setLength(0);
    }

    Thread thread() {
        return (Thread) Internals.get(runThread, threads);
    }

    boolean isThinking() {
        Thread thread = thread();
        return thread != null && thread.isAlive() && !sleeping.get();
    }

    /** The engine holds its log's lock meanwhile, so a robot that is blocked may be waiting for this to return. */
    void awaitLaunch() {
        awaitRest(() -> thread().getState() != Thread.State.BLOCKED);
    }

    /** Waits, while {@code patient}, until the robot has ended its turn or its thread. */
    private void awaitRest(BooleanSupplier patient) {
        synchronized (sleeping) {
            while (isThinking() && patient.getAsBoolean()) {
                try {
                    sleeping.wait(1);
                } catch (InterruptedException ignored) {
                    // Only the launch interrupts this thread.
                }
            }
        }
    }

    void afterTurn(String printed) {
        // The engine does not wait for a robot that has just died, whose last turn would race with the next.
        if (!buried && Internals.get(state, peer) == RobotState.DEAD) {
            buried = true;
            if (mailbox != null || terms.turnNanos == 0) {
                long start = System.nanoTime();
                awaitRest(() -> System.nanoTime() - start < LAST_WORDS_NANOS);
            }
        }
        if (printed != null && !printed.isEmpty()) {
            int room = (terms.console ? CONSOLE_LIMIT : GLIMPSE_LIMIT) - console.length();
            console.append(printed, 0, Math.min(room, printed.length()));
            if (terms.turnNanos > 0) {
                skippedTurns += (int) SKIP.matcher(printed).results().count();
            }
        }
    }

    /** Notes any punishment, and clears what stock Robocode lets one round pass on to the next. */
    void afterRound() {
        if (violation.isEmpty()) {
            synchronized (violations) {
                violation = violations.stream().map(String::valueOf).sorted().findFirst().orElse("");
            }
        }
        if (violation.isEmpty() && !(Boolean) Internals.get(scoring, statistics)) {
            violation = "The engine stopped it: it skipped too many turns, or its threads would not end.";
        }
        box.setRect(0, 0, 0, 0);
        Internals.set(overDriving, peer, false);
    }

    void requireStarted() {
        if (neverRan) {
            throw new RobotFault(place, "could not be started. Its console says:\n" + console);
        }
    }

    byte[] totals(IScoreSnapshot score) {
        return Fields.of(
                score.getTotalSurvivalScore(), score.getTotalLastSurvivorBonus(),
                score.getTotalBulletDamageScore(), score.getTotalBulletKillBonus(),
                score.getTotalRammingDamageScore(), score.getTotalRammingKillBonus(),
                score.getTotalFirsts(), score.getTotalSeconds(), score.getTotalThirds(), skippedTurns);
    }

    String violation() {
        return violation;
    }

    String console() {
        return terms.console ? console.toString() : "";
    }
}
