"""Who runs the work, and how its progress is shown."""
