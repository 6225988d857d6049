"""Arrays in, numbers out. Nothing here knows of files or names."""
