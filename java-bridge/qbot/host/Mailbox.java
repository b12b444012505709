package qbot.host;

import java.io.IOException;
import java.security.AccessController;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Where a seat's robot thread and the Py4J thread meet. Parking and waking threads needs no permission.
 *
 * <p>Switching threads is most of what a turn costs, so a solo seat saves three switches in nine: it keeps
 * the engine asleep while Python thinks, and borrows the open connection to answer steps itself.
 */
public final class Mailbox {
    private static final double NAN = Double.NaN;
    private static final double[] NO_COMMAND = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0};

    /** The robots of the battle in progress. */
    static volatile List<Contestant> contestants = List.of();

    /** The monitor on which the engine waits for a solo seat; for other seats, one that nobody waits on. */
    Object floor = new Object();

    private final Thread host = Thread.currentThread();
    private final Map<String, Integer> places;
    private volatile Thread robot;
    private volatile byte[] frame;
    private volatile double[] command;
    private volatile byte[] lastFrame;
    private volatile boolean closed;
    private volatile boolean coasting;
    private volatile boolean relaying;
    private Line borrowed;
    private Line.Message unserved;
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

    /** Runs a round's turns. The engine cannot wake in mid-turn merely to find that it has to wait. */
    public void holdingTheFloor(Runnable turns) {
        synchronized (floor) {
            turns.run();
        }
    }

    /** Posts a frame and waits for the command. Returns null if the round or the battle is called off. */
    public double[] exchange(double[] numbers, int count) {
        if (coasting) {
            return NO_COMMAND;
        }
        byte[] packed = Fields.first(count, numbers);
        if (borrowed != null) {
            Line.Message next = relay(packed);
            if (next == null || next.letter == Line.STEP) {
                return next == null ? null : Fields.numbers(next.fields.get(0));
            }
            borrowed = null;
            unserved = next;
        }
        command = null;
        frame = packed;
        LockSupport.unpark(host);
        while (command == null && !coasting && !closed && !Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
        return coasting ? NO_COMMAND : command;
    }

    private Line.Message relay(byte[] packed) {
        relaying = true;
        try {
            return borrowed.relay(packed);
        } catch (IOException pythonIsGone) {
            return null;
        } finally {
            relaying = false;
        }
    }

    /** The colours, console line and debug properties that came with the last command, or null. */
    public String[] takeNotes() {
        String[] taken = notes;
        notes = null;
        return taken;
    }

    /** Posts the events that no command will answer, and ends the seat's round. */
    public void finish(double[] numbers, int count) {
        borrowed = null;
        lastFrame = Fields.first(count, numbers);
        frame = null;
        LockSupport.unpark(host);
    }

    void lend(Line line) {
        borrowed = frame == null ? null : line;
    }

    /** Whether the seat is waiting for Python, which may take as long as it likes. */
    boolean isRelaying() {
        return relaying;
    }

    Line.Message takeUnserved() {
        Line.Message taken = unserved;
        unserved = null;
        return taken;
    }

    /** Plays the rest of the round without Python. */
    void coast() {
        coasting = true;
        LockSupport.unpark(robot);
    }

    void reset() {
        coasting = false;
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
