"""`cluster`: color a few rows of each kind, and get every row's cluster."""
