import datetime

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import cellogic as cl
from cellogic.cells.address import cell_name
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.epochs import ignores_epoch
from cellogic.tasks.formulas.expressions import cell, excel
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search


def written(book, bands=None):
    book = book if isinstance(book, cl.Workbook) else cl.Workbook({"s": book})
    bands = bands or find_bands(book)
    vectors = [vector for band in bands for vector in band.vectors]
    fits = learn(Search(bands, vectors, frozenset(vectors), Deadline(60)))
    cells = [
        (cell_name(*fit.target.position(place)), excel(fit.expression, fit.target, place))
        for fit in fits
        for place in fit.holds.tolist()
        if not fit.doubt
    ]
    assert len(dict(cells)) == len(cells)
    return dict(cells)


def pairs(count, seed=0):
    return np.random.default_rng(seed).integers(11, 999, (count, 2)).tolist()


def orders(count, seed=0):
    return [[["nail", "screw", "bolt"][(a + b) % 3], a, b, a * b] for a, b in pairs(count, seed)]


HEADER = ["item", "qty", "price", "amount"]


def saved(rows, path, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_formula_reads_a_neighboring_table():
    rows = [[*row[:3], None, None, None, row[3]] for row in [HEADER, *orders(8)]]
    assert written(rows) == {f"G{n}": f"=B{n}*C{n}" for n in range(2, 10)}


def test_blocks_with_subtotals_share_a_formula():
    rows = [HEADER]
    for seed in range(3):
        block = orders(4, seed)
        rows += [*block, [f"Team {seed}", None, None, sum(row[3] for row in block)], [], HEADER]
    found = written(rows[:-2])
    assert all(found[f"D{n}"] == f"=B{n}*C{n}" for start in (2, 9, 16) for n in range(start, start + 4))


def test_each_block_may_have_its_own_formula():
    rows = [HEADER, *orders(6), [], *([name, a, b, a + b] for name, a, b, _ in orders(6, 1))]
    found = written(rows)
    assert found["D3"] == "=B3*C3" and found["D10"] in ("=B10+C10", "=SUM(B10:C10)")


def test_a_run_between_a_seed_and_a_footer():
    found = written([HEADER, ["carried over", 7, 3, 5000], *orders(12), ["shipping", 1, 2, 45]])
    assert found == {f"D{n}": f"=B{n}*C{n}" for n in range(3, 15)}


@pytest.mark.parametrize("count", [5, 3000])
def test_a_total_under_a_table_of_any_length(count):
    rows = orders(count)
    found = written([HEADER, *rows, ["Total", None, None, sum(row[3] for row in rows)]])
    assert found[f"D{count + 2}"].replace("$", "") == f"=SUM(D2:D{count + 1})"
    assert len(found) == count + 1


def test_a_formula_filled_across():
    sales, costs = zip(*pairs(6), strict=True)
    header = ["", "Jan", "Feb", "Mar", "Apr", "May", "Jun"]
    found = written([header, ["Sales", *sales], ["Costs", *costs], ["Profit", *np.subtract(sales, costs).tolist()]])
    assert found == {f"{c}4": f"={c}2-{c}3" for c in "BCDEFG"}


def test_a_grand_total_is_written_once():
    rows = [["shop", a, b, c, a + b + c] for (a, b), (c, _) in zip(pairs(5), pairs(5, 1), strict=True)]
    totals = [sum(column) for column in list(zip(*rows, strict=True))[1:]]
    found = written([["name", "x", "y", "z", "Total"], *rows, ["Total", *totals]])
    assert set(found) == {*(f"E{n}" for n in range(2, 8)), "B7", "C7", "D7"}


def test_rows_left_out_of_the_records_are_not_written():
    book = cl.Workbook({"s": [HEADER, *orders(8)]})
    band = find_bands(book)[0]
    band.records = band.records[band.records != 5]
    assert set(written(book, [band])) == {f"D{n}" for n in (2, 3, 4, 6, 7, 8, 9)}


def test_formulas_that_are_there_are_neither_replaced_nor_reversed(tmp_path, soffice):
    # The live column stands first, so its position speaks for the reverse formula.
    rows = [["c", "a", "b", "d"]]
    rows += [[f"=B{n}+C{n}", a, b, f"=B{n}*C{n}" if n < 5 else a * b] for n, (a, b) in enumerate(pairs(8), 2)]
    book = cl.read(soffice(saved(rows, tmp_path / "live.xlsx"), "xlsx"))
    assert written(book) == {f"D{n}": f"=B{n}*C{n}" for n in range(5, 10)}


def test_days_counted_from_1904(tmp_path):
    start = datetime.datetime(2021, 3, 1)
    rows = [[start + datetime.timedelta(a), start + datetime.timedelta(a + b), b, 44256 + a] for a, b in pairs(8)]
    book = cl.read(saved([["from", "to", "days", "serial"], *rows], tmp_path / "mac.xlsx", CALENDAR_MAC_1904))
    assert written(book) == {f"C{n}": f"=B{n}-A{n}" for n in range(2, 10)}
    first, last, days, _ = find_bands(book)[0].vectors
    assert ignores_epoch(last, Term("months_later", cell(first), 1.0))
    assert not ignores_epoch(days, Term("multiply", cell(first), 2.0))
