"""Movement strategies."""
