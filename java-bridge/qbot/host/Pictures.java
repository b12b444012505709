package qbot.host;

import java.io.ByteArrayOutputStream;
import java.util.List;
import robocode.control.snapshot.BulletState;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;

/** Packs the whole field: the time, the number of bullets in flight, each robot, then each of those bullets. */
final class Pictures {
    private Pictures() {}

    /** The field in mid-turn, while the engine waits for a seat. */
    static ITurnSnapshot take(Object battle) throws ReflectiveOperationException {
        return (ITurnSnapshot) battle.getClass().getClassLoader()
                .loadClass("net.sf.robocode.battle.snapshot.TurnSnapshot")
                .getConstructor(battle.getClass(), List.class, List.class, boolean.class)
                .newInstance(battle, Internals.get(battle, "robots"), Internals.get(battle, "bullets"), false);
    }

    static byte[] pack(ITurnSnapshot turn) {
        ByteArrayOutputStream flying = new ByteArrayOutputStream();
        int count = 0;
        for (IBulletSnapshot b : turn.getBullets()) {
            if (b.getState() == BulletState.FIRED || b.getState() == BulletState.MOVING) {
                flying.writeBytes(Fields.of(b.getOwnerIndex(), b.getX(), b.getY(), b.getHeading(), b.getPower()));
                count++;
            }
        }
        ByteArrayOutputStream picture = new ByteArrayOutputStream();
        picture.writeBytes(Fields.of(turn.getTurn(), count));
        for (IRobotSnapshot r : turn.getRobots()) {
            picture.writeBytes(Fields.of(
                    r.getX(), r.getY(), r.getBodyHeading(), r.getGunHeading(), r.getRadarHeading(),
                    r.getVelocity(), r.getEnergy(), r.getGunHeat(), r.getState().isAlive() ? 1 : 0));
        }
        picture.writeBytes(flying.toByteArray());
        return picture.toByteArray();
    }
}
