"""The promises that every verb makes, on a table that it can answer. Text that looks like code is in spoilers.py."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.sample_calls import CALLS, ROWS
from tests.contract.checks import OBEYS, answer_or_refusal, assert_saves, assert_sound, values
from tests.contract.spoilers import DISGUISES

ON_WORKBOOKS = [verb for verb in CALLS if verb != "extract"]


def test_the_table_of_calls_has_every_verb():
    functions = {name for name in cl.__all__ if name.islower()}
    assert functions - set(CALLS) == {"kb", "learn", "load", "read", "suggest"}


def test_the_planted_answer_is_found_saved_and_replayed(call, clean, tmp_path):
    result = clean(call)
    assert call.gist(result) == call.planted and result.status != "cut short"
    assert_sound(call, call.book(), result)
    replayed = call.replay(assert_saves(call, result, tmp_path), call.book(painted=False))
    pd.testing.assert_frame_equal(replayed.frame.iloc[:, :3], result.frame.iloc[:, :3])
    assert call.gist(replayed) == call.planted


def _twins(frame):
    return frame.assign(town=frame["city"].mask(frame.index == 10, "Rome"))


def _alike_rows(frame):
    return frame.iloc[[0] * ROWS].reset_index(drop=True)


def _one_word_names(frame):
    return frame.assign(seller=frame["seller"].mask(frame.index == 10, "Ada van Byron"))


def _row_12(*cells):
    def change(frame):
        frame.loc[10] = list(cells)
        return frame

    return change


def _bridge(frame):
    return pd.concat([frame, pd.DataFrame([["x", "n4", 9], ["x", "n5", 9]], columns=frame.columns)], ignore_index=True)


# A change that leaves one row open, and the sheet row that must then be doubted.
OPEN_ROWS = {
    "select": (_twins, 12),
    "transform": (_one_word_names, 12),
    "extract": (lambda frame: frame.assign(cones=frame["cones"].astype(object).mask(frame.index == 10, "")), 12),
    "wrangle": (_row_12("Counted by hand", None, None, None), 12),
    "formulas": (lambda frame: frame.assign(total=frame["total"].mask(frame.index == 10, 1.5)), 12),
    "check": (lambda frame: frame, 9),
    "cluster": (_row_12("Nobody", None, 55, 4.84, 375.93), 12),  # halfway between the means of the two clusters
    "communities": (_bridge, 14),
    "blocks": (_bridge, 14),
    "patterns": (_row_12("Nobody", None, None, None, None), 12),
    "outliers": (lambda frame: frame.assign(price=frame["price"].mask(frame.index == 10)), 12),
    "augment": (lambda frame: frame.assign(shop_id=frame["shop_id"].mask(frame.index == 10, "S999")), 12),
}


@pytest.mark.parametrize("verb", OPEN_ROWS)
def test_no_silent_guess(verb):
    call, (change, row) = CALLS[verb], OPEN_ROWS[verb]
    result = call(call.book(change(call.table(ROWS, 0))))
    assert row in [result.workbook.locate(doubt.cell)[1].top for doubt in result.doubts]


@pytest.mark.parametrize("verb", ["predict", "complete"])
def test_a_guess_from_noise_is_doubted(verb):
    frame = pd.DataFrame({"day": list("ab") * 12, "coin": ["heads", "heads", "tails", "tails"] * 6})
    frame = frame.sample(frac=1, random_state=0).reset_index(drop=True)
    frame.loc[10, "coin"] = None
    assert "data!B12" in [doubt.cell for doubt in getattr(cl, verb)(frame).doubts]


def _same_input(frame):
    return frame.assign(**{name: frame[name].mask(frame.index == 1, frame[name][0]) for name in frame.columns[:5]})


def _target_as_input(call):
    return call(call.book(), target="total", inputs=["cones", "total"])


# A sketch that cannot hold, and what the refusal must name.
CONTRADICTIONS = {
    "select": (lambda call: call(call.book().paint("red", "data!B2")), r"B2"),
    "transform": (lambda call: call(call.book(_same_input(call.table(ROWS, 0)))), r"F2.*F3"),
    "extract": (lambda call: cl.extract("tea: 4\nrice: 12\n", [["tea", "4"], ["rice", "oats"]]), r"oats"),
    "wrangle": (lambda call: call(call.book().paint("blue", "data!A9")), r"^(?!.*D3).*blue.*A9"),
    "formulas": (_target_as_input, r"^(?!.*cones).*total.*target.*input"),
    "check": (_target_as_input, r"^(?!.*cones).*total.*target.*input"),
    "cluster": (lambda call: call(call.book(), hints=["must_link(2, 3)", "size(1, 24)"]), r"^(?!.*size).*must_link"),
    "communities": (lambda call: call(call.book(), hints=["must_link(n0, n1)"]), r"must_link"),
    "blocks": (lambda call: call(call.book().paint("green", "data!A14")), r"n0"),
    "patterns": (lambda call: call(call.book(), min_size=13), r"24 rows.*2 clusters of 13"),
    "outliers": (lambda call: call(call.book(_alike_rows(call.table(ROWS, 0)).assign(n=[1, 2] * 12))), r"\b(9|14)\b"),
    "predict": (lambda call: call(call.book(), hints=["raises(cones)", "lowers(cones)"]), r"cones"),
    "complete": (
        lambda call: call(call.book(), hints=["stronger(2, 3)", "stronger(5, 4)", "stronger(3, 2)"]),
        r"^(?!.*5, 4).*stronger\(2, 3\).*stronger\(3, 2\)",
    ),
    "augment": (lambda call: call(call.book(), barred=["shops.seats", "data.cones"]), r"^(?!.*seats).*data\.cones"),
}


@pytest.mark.parametrize("verb", CALLS)
def test_a_contradiction_is_named(verb):
    run, culprit = CONTRADICTIONS[verb]
    with pytest.raises((cl.Conflict, cl.NoProgram, cl.BadInput), match=culprit):
        run(CALLS[verb])


COLORINGS = {
    "all red": {"red": ["A1:XFD1048576"]},
    "all blue": {"blue": ["A:XFD"]},
    "three roles in a row and a column": {"blue": ["A2", "C1"], "red": ["B2", "C3"], "green": ["C2", "C4"]},
    "far from the table": {"blue": ["XFD1048576"], "red": ["Z99"]},
}


@pytest.mark.parametrize("coloring", COLORINGS)
@pytest.mark.parametrize("call", ON_WORKBOOKS, indirect=True)
def test_any_colors_get_an_answer_or_a_refusal(call, coloring):
    book, result = call.book(painted=False), None
    for color, areas in COLORINGS[coloring].items():
        book = book.paint(color, *(f"data!{area}" for area in areas))
    with answer_or_refusal():
        result = call(book)
    if result:
        assert_sound(call, book, result)


@pytest.mark.parametrize("call", OBEYS, indirect=True)
def test_the_sketch_holds_against_the_grain(call):
    frame = call.table(ROWS, 0).sample(frac=1, random_state=1).reset_index(drop=True)
    with answer_or_refusal():
        assert OBEYS[call.verb](call(call.book(frame)), frame)


@pytest.mark.parametrize("call", ON_WORKBOOKS, indirect=True)
def test_the_input_is_never_touched(call, tmp_path):
    frame, path = call.table(ROWS, 0), tmp_path / "in.xlsx"
    book = call.book(frame)
    book.save(path)
    before = path.read_bytes(), values(book), book.colors
    call(book).frame.iloc[:, 0] = None
    result = call(cl.read(path))
    assert call.gist(result) == call.planted
    with pytest.raises(cl.BadInput, match="overwrite"):
        result.workbook.save(path)
    result.workbook.save(tmp_path / "out.xlsx")
    assert (path.read_bytes(), values(book), book.colors) == before and frame.equals(call.table(ROWS, 0))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in.xlsx", "out.xlsx"]
    listed, saved = {change.cell for change in result.changes}, openpyxl.load_workbook(tmp_path / "out.xlsx")
    for cell in (cell for row in openpyxl.load_workbook(path)["data"] for cell in row if cell.value is not None):
        assert f"data!{cell.coordinate}" in listed or saved["data"][cell.coordinate].value == cell.value


EVERY_ANSWER = """
from benchmarks.sample_calls import CALLS
def answers():
    results = [call(call.book()) for call in CALLS.values()]
    return [ascii((r.frame.to_csv(), r.model.terms(), r.doubts, r.notes, r.changes)) for r in results]
"""


def test_the_same_answer_in_another_process():
    """There, sets have another order, and the workers are new."""
    exec(EVERY_ANSWER, here := {})
    other = subprocess.run(
        [sys.executable, "-c", f"{EVERY_ANSWER}\nprint(*answers(), sep='\\n')"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
    )
    assert not other.stderr
    pairs = zip(CALLS, here["answers"](), other.stdout.splitlines(), strict=True)
    assert not [verb for verb, ours, theirs in pairs if ours != theirs]


@pytest.mark.parametrize(
    "code", [":- {}.", ":- initialization({}).", "term_expansion(_, _) :- {}.", "{}.", "x({{|string(X)||{}|}})."]
)
def test_a_model_with_code_is_refused_and_not_run(call, clean, code, tmp_path):
    path, witness = tmp_path / "model.pl", tmp_path / "ran"
    clean(call).model.save(path)
    path.write_text(f"{path.read_text()}{code.format(f'''open('{witness}', write, _)''')}\n")
    with pytest.raises(cl.BadInput, match=re.escape(str(path))):
        cl.load(path)
    assert not witness.exists()


def test_a_later_format_is_refused(call, clean, tmp_path):
    clean(call).model.save(path := tmp_path / "model.pl")
    path.write_text(path.read_text().replace(f"cellogic_model({call.verb}, 1)", f"cellogic_model({call.verb}, 99)"))
    with pytest.raises(cl.BadInput, match="Upgrade"):
        cl.load(path)


def test_no_formula_reaches_a_csv_file(call, tmp_path):
    result = call(call.book(DISGUISES["code in cells"](call.table(ROWS, 0))))
    cl.Workbook({"answer": result.frame}).save(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith("=cmd")]
