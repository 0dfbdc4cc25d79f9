"""`predict`: fill the gaps of a column from the other columns."""
