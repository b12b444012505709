"""Many battles at once: worker processes, schedules, the result store and statistics."""
