"""The page: a thin shell over the table of commands, served to the user's own browser."""
