"""Learning a logic program from examples and background knowledge, in Popper's layout."""
