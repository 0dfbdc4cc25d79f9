import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cellogic import BadInput
from cellogic.cells.address import MAX_COLUMN, Area
from cellogic.cells.fills import Fill, Origin
from cellogic.files.marks import Look, is_ours, layers, look, restyled

CELL = range(2, 3), range(1, 2)
colors = st.sampled_from([None, "#FFFF00", "#0A0B0C"])
marks = st.tuples(
    colors, st.sampled_from([Origin.USED, Origin.ANSWER, Origin.FILLED]), st.sampled_from(["a", "blocks"])
)


def described(stack):
    return [(fill.color, fill.origin, fill.verb) for fill in stack]


@given(colors, st.lists(marks, min_size=1, max_size=8))
def test_a_style_name_gives_back_its_layers(under, ours):
    stack = [Fill(under, *CELL), *(Fill(color, *CELL, origin, verb) for color, origin, verb in ours)]
    shown = look(stack)
    assert described(layers(shown.style, shown.color, *CELL)) == described(stack)
    assert shown.italic == any(origin is Origin.FILLED for _, origin, _ in ours)


def test_names_of_version_1_stay_readable():
    assert described(layers("cellogic-1-F2F2F2-filled.predict.F2F2F2-answer.select.BDD7EE", "#BDD7EE", *CELL)) == [
        ("#F2F2F2", Origin.FOUND, ""),
        ("#F2F2F2", Origin.FILLED, "predict"),
        ("#BDD7EE", Origin.ANSWER, "select"),
    ]


def test_a_pasted_copy_of_a_style_counts():
    assert layers("cellogic-1-none-answer.select.BDD7EE 2", "#BDD7EE", *CELL)[-1].origin is Origin.ANSWER


@pytest.mark.parametrize("shown", ["#FF0000", None])
def test_a_recolored_cell_is_the_users(shown):
    stack = layers("cellogic-1-none-answer.select.BDD7EE", shown, *CELL)
    assert look(stack) == Look(shown)


@pytest.mark.parametrize("style", [None, "Good", "cellogic", "cellogic-1-what"])
def test_other_styles_are_no_marks(style):
    assert described(layers(style, "#C6EFCE", *CELL)) == [("#C6EFCE", Origin.FOUND, "")]
    assert layers(style, None, *CELL) == []


def test_marks_of_a_later_release_are_refused():
    assert is_ours("cellogic-2-anything")
    with pytest.raises(BadInput, match="newer cellogic"):
        layers("cellogic-2-anything", None, *CELL)


def test_a_name_fits_however_many_verbs_marked_the_cell():
    tints = [Fill("#BDD7EE", *CELL, Origin.ANSWER, f"communities{n}") for n in range(20)]
    shown = look([Fill(None, *CELL, Origin.FILLED, "predict"), *tints])
    assert len(shown.style) <= 255
    assert shown.italic and shown.style.endswith("communities19.BDD7EE")


def test_only_cells_that_look_different_are_restyled():
    before = layers("cellogic-1-none-answer.select.BDD7EE", "#BDD7EE", np.array([2, 3]), range(1, 2))
    after = [before[0], Fill("#BDD7EE", np.array([3, 4]), range(1, 2), Origin.ANSWER, "select")]
    changes = {tuple(change.rows): change.look.color for change in restyled(before, after, None)}
    assert changes == {(2,): None, (4,): "#BDD7EE"}


def test_clearing_a_recolored_cell_takes_off_its_style_and_italics():
    before = layers("cellogic-1-none-filled.predict.none", "#FF0000", *CELL)
    assert not list(restyled(before, before, None))
    [change] = restyled(before, [before[0], before[2]], None)
    assert change.look == Look("#FF0000") and change.was.italic


def test_a_whole_row_is_restyled_as_far_as_the_sheet_is_used():
    row = Fill("#FFFF00", range(3, 4), range(1, MAX_COLUMN + 1), Origin.PAINTED)
    assert [change.column for change in restyled([], [row], Area(1, 1, 9, 3))] == [1, 2, 3]
