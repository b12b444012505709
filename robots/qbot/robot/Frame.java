package qbot.robot;

import java.util.Arrays;
import robocode.RobotStatus;

/** A status and its events, in the layout that qbot/engines/frames.py describes. */
final class Frame {
    static final int SCANNED_ROBOT = 0;
    static final int BULLET_FIRED = 1;
    static final int BULLET_HIT = 2;
    static final int BULLET_MISSED = 3;
    static final int BULLET_HIT_BULLET = 4;
    static final int HIT_BY_BULLET = 5;
    static final int HIT_ROBOT = 6;
    static final int HIT_WALL = 7;
    static final int ROBOT_DEATH = 8;
    static final int DEATH = 9;
    static final int WIN = 10;
    static final int ROUND_ENDED = 11;
    static final int BATTLE_ENDED = 12;
    static final int SKIPPED_TURN = 13;

    private static final int EVENT_COUNT = 17;

    double[] numbers = new double[128];
    int size = EVENT_COUNT + 1;

    void clearEvents() {
        numbers[EVENT_COUNT] = 0;
        size = EVENT_COUNT + 1;
    }

    void status(RobotStatus s) {
        double[] fields = {
            s.getRoundNum(), s.getTime(), s.getX(), s.getY(), s.getHeadingRadians(), s.getVelocity(),
            s.getEnergy(), s.getGunHeadingRadians(), s.getGunHeat(), s.getRadarHeadingRadians(),
            s.getDistanceRemaining(), s.getTurnRemainingRadians(), s.getGunTurnRemainingRadians(),
            s.getRadarTurnRemainingRadians(), s.getOthers(), s.getNumSentries(), s.getNumRounds(),
        };
        System.arraycopy(fields, 0, numbers, 0, EVENT_COUNT);
    }

    Frame event(int kind, long time) {
        numbers[EVENT_COUNT]++;
        return add(kind, time);
    }

    Frame add(double... fields) {
        if (size + fields.length > numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * numbers.length);
        }
        System.arraycopy(fields, 0, numbers, size, fields.length);
        size += fields.length;
        return this;
    }
}
