"""From the tidy tables of sessions to checked pairs of records, which the methods take as arrays."""
