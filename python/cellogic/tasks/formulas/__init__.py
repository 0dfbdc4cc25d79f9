"""`formulas` and `check`: the formulas and constraints behind plain values."""
