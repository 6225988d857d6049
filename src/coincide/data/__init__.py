"""From files, arrays and frames to validated ratings."""
