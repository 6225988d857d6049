"""Agreement on categories: AC1, alpha, the kappas, Brennan-Prediger and pair agreement."""
