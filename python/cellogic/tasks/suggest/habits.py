def remember(situation: str, verb: str) -> None:
    """Counting comes with the ranking."""
