"""`outliers`: the columns in which the red rows have few neighbors and the normal ones many."""
