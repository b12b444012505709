"""Trains a brain's learner in battles, measures it without exploration, and keeps its model safe."""
