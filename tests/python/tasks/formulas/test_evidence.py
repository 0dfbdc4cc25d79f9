import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.evidence import APPROXIMATE, judge
from cellogic.tasks.formulas.expressions import cell
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search


def judged(name, a, b, c, slack=0.0):
    a, b, c = find_bands(cl.Workbook({"s": pd.DataFrame({"a": a, "b": b, "c": c})}))[0].vectors
    return judge(c, Term(name, cell(a), cell(b)), slack)


def test_four_real_rows_convince():
    fit = judged("multiply", [2, 5, 3, 4], [12, 7, 25, 9], [24, 35, 75, 36])
    assert fit.holds.tolist() == [2, 3, 4, 5] and fit.doubt is None


@pytest.mark.parametrize(
    ("a", "b"),
    [([1, 2], [3, 5]), ([1, 0, 1, 0], [0, 1, 1, 0]), ([17] * 50, [25] * 50), ([0] * 49 + [123], [0] * 49 + [456])],
    ids=["short", "small", "constant", "zeros"],
)
def test_too_little_to_go_by(a, b):
    assert judged("add", a, b, np.add(a, b)) is None


def test_a_fit_to_the_precision_shown_is_a_doubt():
    a, b = np.random.default_rng(0).uniform(5, 90, (2, 20))
    assert judged("multiply", a, b, (a * b).round(2)).doubt == APPROXIMATE
    assert judged("multiply", a, b, (a * b + 0.1).round(2)) is None


def test_tiny_numbers_do_not_all_agree():
    assert judged("add", *np.random.default_rng(0).uniform(1e-13, 9e-13, (3, 20))) is None


def test_scattered_errors_need_slack():
    a, b = np.random.default_rng(0).integers(10, 999, (2, 40))
    c = a + b
    c[5::10] += 70
    assert judged("add", a, b, c) is None
    assert judged("add", a, b, c, slack=0.15).breaks.tolist() == [7, 17, 27, 37]


def test_random_tables_give_nothing():
    random = np.random.default_rng(1)
    for rows, columns, top in [(4, 6, 10), (5, 8, 100), (8, 10, 5), (12, 6, 2), (30, 8, 1000)] * 2:
        bands = find_bands(cl.Workbook({"s": pd.DataFrame(random.integers(0, top, (rows, columns))).add_prefix("x")}))
        vectors = [vector for band in bands for vector in band.vectors]
        assert learn(Search(bands, vectors, frozenset(vectors), Deadline(60))) == []


@pytest.mark.parametrize("named", [False, True])
def test_rows_that_add_up_by_chance_get_no_formula(named):
    random = np.random.default_rng(85)
    frame = pd.DataFrame({"units": random.integers(1, 20, 30), "net": random.integers(100, 5000, 30) / 100})
    frame["gross"] = (frame.net * 1.19).round(2)
    frame["both"] = frame.net + frame.gross
    if named:
        frame.insert(0, "item", [f"item {chr(97 + n % 26) * (1 + n // 26)}" for n in range(30)])
    assert "row " not in cl.formulas(frame).model.explain()


@pytest.mark.parametrize(("columns", "is_found"), [(4, False), (8, True)])
def test_a_formula_across_nameless_rows_needs_cells_in_proportion_to_those_tried(columns, is_found):
    figures = np.random.default_rng(0).integers(10, 100, (30, columns))
    figures[14] = figures[12] + figures[9]
    model = cl.formulas(pd.DataFrame(figures, columns=list("abcdefgh")[:columns])).model
    assert ("row 16 = " in model.explain()) == is_found
