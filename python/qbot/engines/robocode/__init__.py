"""The real Robocode engine, in a JVM of its own."""
