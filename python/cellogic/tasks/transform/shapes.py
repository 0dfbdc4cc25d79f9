"""The shape of an answer. One that few others have is a doubt, in a table in memory and in one in parts."""

import pyarrow.compute as pc

from cellogic.tasks.transform.texts import Texts

RARE_SHAPE, USUAL_SHAPES = 0.1, 0.8  # shares of the answers
UNLIKE = "looks unlike the other answers."

_MARKS = ((r"\pL[\pL\pM]*(?:[ '’.-]+\pL[\pL\pM]*)*", "a"), (r"-?\d+(?:[.,]\d+)*", "0"))


def shapes_of(texts: Texts) -> Texts:
    """Each run of words becomes "a", and each number "0"."""
    for pattern, mark in _MARKS:
        texts = pc.replace_substring_regex(texts, pattern, mark)
    return texts
