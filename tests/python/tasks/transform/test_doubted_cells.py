"""No silent guess."""

import pandas as pd
import pytest

import cellogic as cl


def transformed(inputs, examples):
    outputs = pd.Series([*examples, *[None] * (len(inputs) - len(examples))], dtype=object)
    return cl.transform(pd.DataFrame({"in": inputs, "out": outputs}), "out")


def test_examples_that_contradict_each_other_are_named():
    with pytest.raises(cl.Conflict, match=r"data!B2 is 'a' and data!B4 is 'b'"):
        transformed(["a b", "c d", "a b", "e f"], ["a", "c", "b"])


@pytest.mark.parametrize("count", [8, 200])
def test_a_mistyped_example_is_kept_and_pointed_out(count):
    words = [f"w{n * 7919}z" for n in range(1, count + 2)]
    typed = [*words[:count]]
    typed[count - 3] = typed[count - 3].replace("z", "y")
    result = transformed([f"{word}@mail.org" for word in words], typed)
    assert result.frame["out"].tolist() == [*typed, words[-1]]
    assert result.doubts[0].cell == f"data!B{count - 1}"
    assert words[count - 3] in result.doubts[0].reason


def test_a_row_that_does_not_fit_stays_empty():
    result = transformed(["25/03/2021", "31/02/2021", "pending", "14/11/1999"], ["March 25, 2021"])
    assert result.frame["out"].isna().tolist() == [False, True, True, False]
    assert {"data!B3", "data!B4"} <= {doubt.cell for doubt in result.doubts}


def test_rivals_that_disagree_are_a_doubt_until_an_example_settles_it():
    inputs = ["red fox", "blue whale", "old gray owl", "green frog", "big brown bear"]
    doubts = {doubt.cell: doubt.reason for doubt in transformed(inputs, ["fox", "whale"]).doubts}
    assert set(doubts) == {"data!B4", "data!B6"}
    assert '"owl"' in doubts["data!B4"]
    assert '"gray' in doubts["data!B4"]
    settled = transformed(inputs, ["fox", "whale", "owl"])
    assert (settled.frame["out"].iloc[-1], settled.doubts) == ("bear", [])


def test_an_answer_of_an_unusual_shape_is_a_doubt():
    codes = [f"ab-{n}" for n in range(30)]
    codes[20] = "see/below?"
    result = transformed(codes, ["AB-0", "AB-1"])
    assert [doubt.cell for doubt in result.doubts] == ["data!B22"]


def test_a_choice_with_one_example_for_each_case_is_doubted_on_every_row():
    result = transformed(["7", "10", "3", "8", "21"], ["x", "y"])
    assert " if " in result.model.explain()
    assert {doubt.cell for doubt in result.doubts} == {"data!B4", "data!B5", "data!B6"}


def test_very_long_cells_keep_all_but_what_is_replaced():
    cells = [", ".join(["stone", "12 blue"] * 200) + end for end in ("", ",", ", 1,5")]
    wanted = [cell.replace(",", ";") for cell in cells]
    assert transformed(cells, wanted[:1]).frame["out"].tolist() == wanted
