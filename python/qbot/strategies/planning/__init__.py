"""Searches for the safest path through the enemy's waves, and for the shot that shades it best."""
