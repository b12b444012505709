"""Bullet shielding: stand still, so that the enemy aims straight at us, and shoot its bullets down."""
