"""Agreement on numeric scores: the intraclass correlation, and concordance with limits of agreement."""
