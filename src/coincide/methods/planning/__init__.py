"""How many units a study needs."""
