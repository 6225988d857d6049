"""From grids to validated ratings: propose a Reading, apply it, and audit what it gave."""
