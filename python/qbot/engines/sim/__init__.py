"""A simulator that matches Robocode turn for turn. It is plain Python, which Numba compiles."""
