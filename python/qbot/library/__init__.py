"""Java robots on disk: jars, sources, downloads and panels."""
