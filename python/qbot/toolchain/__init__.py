"""Finding, or fetching, a Java and a Robocode that work together."""
