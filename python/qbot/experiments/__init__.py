"""The experiments of the two papers, and Qbot's own. `qbot reproduce` runs them; see docs/papers.md."""
