package qbot.robot;

import java.awt.Color;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import qbot.host.Mailbox;
import robocode.AdvancedRobot;
import robocode.BattleEndedEvent;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.DeathEvent;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.RobotDeathEvent;
import robocode.RoundEndedEvent;
import robocode.ScannedRobotEvent;
import robocode.SkippedTurnEvent;
import robocode.StatusEvent;
import robocode.WinEvent;

/** The body of a Python brain. It forwards events and obeys commands, and holds no tactics. */
public class Qbot extends AdvancedRobot {
    private static final int SCAN = 1;
    private static final int STOP = 2;
    private static final int OVERWRITE_STOP = 4;
    private static final int RESUME = 8;
    private static final int ADJUST_GUN_FOR_BODY = 16;
    private static final int ADJUST_RADAR_FOR_GUN = 64;
    private static final int ADJUST_RADAR_FOR_BODY = 256;

    private final Frame frame = new Frame();
    /** From the engine's bullet ids, which differ between versions, to the count of our shots. */
    private final Map<Integer, Integer> shots = new HashMap<>();
    private Mailbox mailbox;
    private boolean dead;

    @Override
    public void run() {
        mailbox = Mailbox.open();
        try {
            // The engine starts a round stopped, with the last round's motion saved. Forget both.
            setStop(true);
            setResume();
            adjust(ADJUST_GUN_FOR_BODY | ADJUST_RADAR_FOR_GUN | ADJUST_RADAR_FOR_BODY);
            mailbox.holdingTheFloor(this::takeTurns);
        } finally {
            if (!dead) {
                frame.clearEvents(); // halted after a victory: a last shot has no next turn to be told on
            }
            mailbox.finish(frame.numbers, frame.size);
        }
    }

    private void takeTurns() {
        while (!dead) {
            double[] command = mailbox.exchange(frame.numbers, frame.size);
            if (command == null) {
                return;
            }
            frame.clearEvents();
            obey(command);
        }
    }

    private void obey(double[] command) {
        int flags = (int) command[7];
        if (flags != 0) {
            adjust(flags);
            if ((flags & (STOP | OVERWRITE_STOP)) != 0) {
                setStop((flags & OVERWRITE_STOP) != 0);
            }
            if ((flags & RESUME) != 0) {
                setResume();
            }
        }
        String[] notes = mailbox.takeNotes();
        if (notes != null) {
            decorate(notes);
        }
        move(command);
        Bullet bullet = Double.isNaN(command[4]) ? null : setFireBullet(command[4]);
        if (bullet != null) {
            shots.put(bullet.hashCode(), shots.size() + 1);
            add(frame.event(Frame.BULLET_FIRED, getTime() + 1), bullet, true);
        }
        if ((flags & SCAN) != 0) {
            scan();
        } else {
            execute();
        }
    }

    private void adjust(int flags) {
        if ((flags & 3 * ADJUST_GUN_FOR_BODY) != 0) {
            setAdjustGunForRobotTurn((flags & ADJUST_GUN_FOR_BODY) != 0);
        }
        if ((flags & 3 * ADJUST_RADAR_FOR_GUN) != 0) {
            setAdjustRadarForGunTurn((flags & ADJUST_RADAR_FOR_GUN) != 0);
        }
        if ((flags & 3 * ADJUST_RADAR_FOR_BODY) != 0) {
            setAdjustRadarForRobotTurn((flags & ADJUST_RADAR_FOR_BODY) != 0);
        }
    }

    private void move(double[] command) {
        if (!Double.isNaN(command[5])) {
            setMaxVelocity(command[5]);
        }
        if (!Double.isNaN(command[6])) {
            setMaxTurnRate(Math.toDegrees(command[6]));
        }
        if (!Double.isNaN(command[0])) {
            setAhead(command[0]);
        }
        if (!Double.isNaN(command[1])) {
            setTurnRightRadians(command[1]);
        }
        if (!Double.isNaN(command[2])) {
            setTurnGunRightRadians(command[2]);
        }
        if (!Double.isNaN(command[3])) {
            setTurnRadarRightRadians(command[3]);
        }
    }

    /** Five colours and a console line, each empty if unchanged, then pairs of debug key and value. */
    private void decorate(String[] notes) {
        paint(notes[0], this::setBodyColor);
        paint(notes[1], this::setGunColor);
        paint(notes[2], this::setRadarColor);
        paint(notes[3], this::setBulletColor);
        paint(notes[4], this::setScanColor);
        out.print(notes[5]);
        for (int i = 6; i < notes.length; i += 2) {
            setDebugProperty(notes[i], notes[i + 1]);
        }
    }

    private static void paint(String rgb, Consumer<Color> part) {
        if (!rgb.isEmpty()) {
            part.accept(new Color(Integer.parseInt(rgb)));
        }
    }

    private void add(Frame event, Bullet b, boolean ours) {
        int id = ours ? shots.get(b.hashCode()) : 0;
        event.add(id, mailbox.placeOf(b.getName()), b.getX(), b.getY(), b.getHeadingRadians(), b.getPower());
    }

    @Override
    public void onStatus(StatusEvent e) {
        frame.status(e.getStatus());
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent e) {
        frame.event(Frame.SCANNED_ROBOT, e.getTime()).add(
                mailbox.placeOf(e.getName()), e.getEnergy(), e.getBearingRadians(), e.getDistance(),
                e.getHeadingRadians(), e.getVelocity(), e.isSentryRobot() ? 1 : 0);
    }

    @Override
    public void onBulletHit(BulletHitEvent e) {
        frame.event(Frame.BULLET_HIT, e.getTime()).add(mailbox.placeOf(e.getName()), e.getEnergy());
        add(frame, e.getBullet(), true);
    }

    @Override
    public void onBulletMissed(BulletMissedEvent e) {
        add(frame.event(Frame.BULLET_MISSED, e.getTime()), e.getBullet(), true);
    }

    @Override
    public void onBulletHitBullet(BulletHitBulletEvent e) {
        add(frame.event(Frame.BULLET_HIT_BULLET, e.getTime()), e.getBullet(), true);
        add(frame, e.getHitBullet(), false);
    }

    @Override
    public void onHitByBullet(HitByBulletEvent e) {
        add(frame.event(Frame.HIT_BY_BULLET, e.getTime()).add(e.getBearingRadians()), e.getBullet(), false);
    }

    @Override
    public void onHitRobot(HitRobotEvent e) {
        frame.event(Frame.HIT_ROBOT, e.getTime()).add(
                mailbox.placeOf(e.getName()), e.getBearingRadians(), e.getEnergy(), e.isMyFault() ? 1 : 0);
    }

    @Override
    public void onHitWall(HitWallEvent e) {
        frame.event(Frame.HIT_WALL, e.getTime()).add(e.getBearingRadians());
    }

    @Override
    public void onRobotDeath(RobotDeathEvent e) {
        frame.event(Frame.ROBOT_DEATH, e.getTime()).add(mailbox.placeOf(e.getName()));
    }

    @Override
    public void onDeath(DeathEvent e) {
        dead = true;
        frame.event(Frame.DEATH, e.getTime());
    }

    @Override
    public void onWin(WinEvent e) {
        frame.event(Frame.WIN, e.getTime());
    }

    @Override
    public void onRoundEnded(RoundEndedEvent e) {
        frame.event(Frame.ROUND_ENDED, e.getTime());
    }

    @Override
    public void onBattleEnded(BattleEndedEvent e) {
        frame.event(Frame.BATTLE_ENDED, e.getTime());
    }

    @Override
    public void onSkippedTurn(SkippedTurnEvent e) {
        frame.event(Frame.SKIPPED_TURN, e.getTime()).add(e.getSkippedTurn());
    }
}
