"""Each kind of constraint is learned despite one wrong cell, which is then named."""

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.tasks.formulas.constraints.templates import TEMPLATES

ROWS = 200


def tables():
    random = np.random.default_rng(3)
    is_debit, money = random.random(ROWS) < 0.5, random.integers(500, 9000, ROWS) / 100
    town = random.integers(0, 20, ROWS)
    entries = pd.DataFrame(
        {
            "code": [f"K{n}" for n in random.choice(np.arange(1000, 9999), ROWS, replace=False)],
            "seat": random.permutation(ROWS) + 1,
            "meter": random.integers(1, 50, ROWS).cumsum(),
            "status": random.choice(["open", "shipped", "cancelled"], ROWS),
            "debit": np.where(is_debit, money, np.nan),
            "credit": np.where(is_debit, np.nan, money),
            "age": random.integers(18, 80, ROWS),
            "town": [f"town {chr(97 + n) * 3}" for n in town],
            "zone": random.integers(100, 107, 20)[town],
            "clerk_id": random.integers(1, 31, ROWS) * 7,
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, ROWS), "D")).astype(str),
        }
    )
    clerks = pd.DataFrame({"clerk_id": random.permutation(np.arange(1, 31)) * 7, "pay": random.random(30)})
    return {"entries": entries, "clerks": clerks}


CLEAN = tables()["entries"]
AT = int(CLEAN.debit[100:].first_valid_index())
MISTAKES = {
    "all_different": ("code", CLEAN.code[3], None),
    "permutation": ("seat", 900, CLEAN.seat[AT]),
    "ordered": ("meter", 3, None),
    "real_dates": ("day", "2024-02-30", None),
    "allowed_values": ("status", "shiped", "shipped"),
    "mutual_exclusion": ("credit", 20.5, None),
    "range": ("age", -44, None),
    "functional_dependency": ("zone", 999, CLEAN.zone[AT]),
    "foreign_key": ("clerk_id", 8, None),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = cl.check(cl.Workbook(tables()))
    assert result.frame.empty
    result.model.save(path := tmp_path_factory.mktemp("constraints") / "model.pl")
    return path


@pytest.mark.parametrize("kind", TEMPLATES)
def test_one_mistake_is_named_by_learning_and_by_a_saved_model(kind, saved):
    (name, value, expected), frames = MISTAKES[kind], tables()
    frames["entries"].loc[AT, name] = value
    book = cl.Workbook(frames)
    wanted = [[book.tables["entries"].address(AT, book.tables["entries"].column(name)), value, expected]]
    result = cl.check(book)
    assert (kind, name) in {(each.kind, each.columns[-1]) for each in result.model.constraints}
    for frame in (result.frame, cl.load(saved).apply(book).frame):
        assert frame[["cell", "value", "expected"]].to_numpy().tolist() == wanted


def test_what_holds_by_chance_is_not_learned():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"name": ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]})
    frame = frame.assign(score=random.integers(0, 5000, 10), team=random.choice(["red", "blue"], 10))
    assert cl.check(frame).model.constraints == ()


def test_a_rare_value_that_is_no_misspelling_is_no_violation():
    frames = tables()
    frames["entries"].loc[AT, "status"] = "lost"
    assert cl.check(cl.Workbook(frames)).frame.empty


def test_a_constraint_with_too_few_columns_is_refused(tmp_path):
    (path := tmp_path / "model.pl").write_text("cellogic_model(check, 1). constraint(t, functional_dependency([a])).")
    with pytest.raises(cl.BadInput, match="wrong number of columns"):
        cl.load(path)


def test_with_no_rule_check_does_not_call_the_table_clean():
    result = cl.check(pd.DataFrame({"size": [3.1, 0.4, 7.9]}))
    assert result.model.explain() == "No rule was found."
    assert result.notes[-1] == "No rule was found, so nothing was checked."
