package qbot.host;

import java.security.Policy;
import java.util.TimeZone;

/** Makes sure that robots are confined, whatever the Robocode version. */
@SuppressWarnings("removal")
final class Sandbox {
    private Sandbox() {}

    /** Loads what the JDK would otherwise read on a robot's thread, getting an honest robot banned. */
    static void warmUp() {
        TimeZone.getDefault();
    }

    static void require() {
        SecurityManager manager = System.getSecurityManager();
        boolean installed = manager != null
                && manager.getClass().getSimpleName().equals("RobocodeSecurityManager")
                && Policy.getPolicy().getClass().getSimpleName().equals("RobocodeSecurityPolicy");
        boolean weakened = Boolean.getBoolean("NOSECURITY")
                || Boolean.getBoolean("OVERRIDEFILEREADSECURITY")
                || Boolean.getBoolean("EXPERIMENTAL");
        if (!installed || weakened) {
            throw new SecurityException("Robocode's sandbox is off, so Qbot refuses to run robots. "
                    + "Use Robocode 1.9 on Java 11 to 19.");
        }
    }
}
