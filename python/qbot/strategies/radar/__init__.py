"""Radar strategies."""
