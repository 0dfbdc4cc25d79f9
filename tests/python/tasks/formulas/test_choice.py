from graphlib import TopologicalSorter

import numpy as np
import pandas as pd

import cellogic as cl
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.choice import choose
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import cell, excel, references
from cellogic.tasks.formulas.footprints import without_circles
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search

A, B = np.random.default_rng(0).integers(11, 999, (2, 12))


def learned(**sheets):
    bands = find_bands(cl.Workbook({name: pd.DataFrame(columns) for name, columns in sheets.items()}))
    vectors = [vector for band in bands for vector in band.vectors]
    fits = learn(Search(bands, vectors, frozenset(vectors), Deadline(60)))
    return {fit.target.name: fit.doubt or excel(fit.expression, fit.target, 3) for fit in fits}


def random_bands(columns):
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 99, (6, columns))).add_prefix("x")
    return find_bands(cl.Workbook({"s": frame}))


def fit_of(target, expression, bits=5.0):
    return Fit(target, expression, target.band.records, np.array([], int), bits, 99.0)


def test_position_and_headers_settle_the_direction():
    assert learned(s={"x": A + B, "y": A, "z": B}) == {"z": "=A3-B3"}
    assert list(learned(s={"Total": A + B, "y": A, "z": B})) == ["Total"]


def test_endless_decimals_are_the_result():
    assert learned(s={"x": A / 28, "y": A}) == {"x": "=B3/28"}


def test_a_balance_is_carried_from_row_to_row():
    closing = 5000 + np.cumsum(A - 500)
    found = learned(s={"opening": [5000, *closing[:-1]], "change": A - 500, "closing": closing})
    assert found["opening"] == "=C2" and found["closing"] in ("=A3+B3", "=SUM(A3:B3)")


def test_a_copy_between_sheets_with_no_clue_is_a_doubt():
    found = learned(one={"x": A / 7, "y": B}, two={"z": A / 7, "w": B[::-1]})
    assert len(found) == 1 and "may as well be computed" in next(iter(found.values()))


def test_a_tangle_of_hundreds_of_formulas_has_no_cycle():
    vectors, random = random_bands(80)[0].vectors, np.random.default_rng(0)
    fits = [
        fit_of(target, Term("add", *(cell(vectors[n]) for n in random.choice(80, 2))), random.uniform(3, 20))
        for target in vectors
        for _ in range(6)
    ]
    chosen = choose(fits, lambda fit: fit.bits, Deadline(60))
    graph = {fit.target: [vector for vector, _ in references(fit.expression)] for fit in chosen}
    assert len(graph) == len(chosen) > 60
    TopologicalSorter(graph).prepare()


def test_a_circle_through_other_rows_is_broken():
    a, b, _ = random_bands(3)[0].vectors
    behind = fit_of(a, cell(b, -1))
    assert len(without_circles([behind, fit_of(b, cell(a))])) == 2
    assert [fit.target for fit in without_circles([behind, fit_of(b, cell(a, 1))])] == [a]
    assert [fit.target for fit in without_circles([behind, fit_of(b, Term("sum", Term("whole", a)))])] == [a]


def test_a_fee_added_or_taken_off_is_not_read_backwards():
    random = np.random.default_rng(1)
    side, gross, fee = random.choice(["Buy", "Sell"], 40), random.integers(500, 9000, 40), random.integers(3, 60, 40)
    found = learned(s={"w": side, "x": gross, "y": fee, "z": np.where(side == "Buy", gross + fee, gross - fee)})
    assert found == {"z": '=IF(A3="Buy",B3+C3,B3-C3)'}


def test_a_loan_reads_its_own_columns():
    rows = [(25000.0, 112.5, 500, 24612.5)]
    while len(rows) < 12:
        opening = rows[-1][-1]
        rows.append((opening, opening * 0.0045, 500, opening + opening * 0.0045 - 500))
    found = learned(s=pd.DataFrame(rows, columns=["Opening", "Interest", "Payment", "Closing"]))
    assert found == {"Opening": "=D2", "Interest": "=A3*0.0045", "Closing": "=A3+B3-C3"}


def test_a_lookup_is_kept_when_both_lists_are_in_one_order():
    items, price = ["mint", "fig", "lime", "plum", "cocoa", "pear", "kiwi", "date"], A[:8] / 100
    found = learned(
        prices={"Item": items, "Each": price}, orders={"Item": items, "Tubs": B[:8], "Price": price, "x": B[:8] * price}
    )
    assert found["Price"].startswith("=INDEX('prices'!$B$2:$B$9,MATCH(A3,") and "Each" not in found


def test_a_code_with_a_prefix_is_no_remainder():
    assert not any("MOD" in formula for formula in learned(s={"x": A + 260_000_000, "y": A}).values())


def test_a_line_fitted_to_rounded_figures_is_not_written():
    born = np.random.default_rng(0).integers(15_000, 38_000, 150)
    found = learned(s={"born": born, "age": np.round((44_135 - born) / 365.37)})
    assert "fitted" in found["age"]
