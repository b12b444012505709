"""Robocode's rules and physics, and the values that pass between a brain and an engine."""
