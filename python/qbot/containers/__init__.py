"""Running a command in Docker."""
