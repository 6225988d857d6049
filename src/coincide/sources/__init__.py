"""From bytes and dataframes to grids of located cells. Nothing here decides what a cell means."""
