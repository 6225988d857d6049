"""What every coefficient shares: the runner for variables and groups, and the outline of its document."""
