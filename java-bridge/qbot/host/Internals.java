package qbot.host;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Random;
import net.sf.robocode.battle.IBattleManagerBase;
import net.sf.robocode.core.ContainerBase;
import net.sf.robocode.repository.IRepositoryManagerBase;
import robocode.control.RandomFactory;

/** Reaches what the control API keeps to itself. The engine's classes live in a class loader of their own. */
final class Internals {
    private static final Random MATH_RANDOM = mathRandom();

    private Internals() {}

    static IBattleManagerBase battleManager() {
        return ContainerBase.getComponent(IBattleManagerBase.class);
    }

    static IRepositoryManagerBase repository() {
        return ContainerBase.getComponent(IRepositoryManagerBase.class);
    }

    /** Robocode's own five-second measurement of how long a turn may take on this machine, in nanoseconds. */
    static long measureCpuConstant() {
        Object cpuManager = get(battleManager(), "cpuManager");
        call(method(cpuManager, "calculateCpuConstant"), cpuManager);
        return (Long) get(cpuManager, "cpuConstant");
    }

    /** Seeds the engine, and apart from it Math.random(), which is where most robots get their randomness. */
    static void seed(long seed) {
        RandomFactory.getRandom().setSeed(seed);
        MATH_RANDOM.setSeed(Long.reverseBytes(seed) ^ seed * 0x9E3779B97F4A7C15L);
    }

    private static Random mathRandom() {
        try {
            Class<?> holder = Class.forName("java.lang.Math$RandomNumberGeneratorHolder");
            return (Random) field(holder, "randomNumberGenerator").get(null);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    static Field field(Class<?> owner, String name) {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new IllegalStateException("This Robocode has no " + owner.getName() + "." + name);
    }

    static Object get(Object owner, String name) {
        return get(field(owner.getClass(), name), owner);
    }

    static Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied);
        }
    }

    static void set(Object owner, String name, Object value) {
        set(field(owner.getClass(), name), owner, value);
    }

    static void set(Field field, Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied);
        }
    }

    static Method method(Object owner, String name) {
        try {
            return owner.getClass().getMethod(name);
        } catch (NoSuchMethodException missing) {
            throw new IllegalStateException(missing);
        }
    }

    static Object call(Method method, Object owner, Object... arguments) {
        try {
            return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
