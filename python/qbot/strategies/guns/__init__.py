"""Gun strategies."""
