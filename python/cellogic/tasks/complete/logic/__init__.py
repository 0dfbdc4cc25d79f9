"""What formulas and constraints say about gaps."""
