import json

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from benchmarks import painted_sketches
from cellogic.tasks.suggest import habits
from cellogic.tasks.suggest.suggestion import clear_winner


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CELLOGIC_DATA", str(tmp_path / "data"))


@pytest.fixture
def frame():
    return painted_sketches.records(np.random.default_rng(1), 40)[["name", "city", "plan", "units", "price"]]


def book_of(frame):
    return cl.Workbook({"data": frame})


def verbs(data, **options):
    return [each.verb for each in cl.suggest(data, **options)]


@pytest.mark.parametrize("verb", painted_sketches.MAKERS)
def test_a_sketch_of_each_task_is_recognized(verb, tmp_path):
    found = cl.suggest(painted_sketches.MAKERS[verb](np.random.default_rng(7), tmp_path))
    assert found[0].verb == verb
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert len({each.verb for each in found}) == len(found)
    assert all(json.loads(json.dumps(each.arguments)) == each.arguments for each in found)


def test_the_same_blue_header_calls_for_what_its_column_needs(frame):
    total = frame.units * frame.price
    columns = {
        "formulas": total,
        "check": total.mask(frame.index == 30, 1),
        "complete": total.mask(frame.index % 9 == 4),
        "predict": (total + np.random.default_rng(0).normal(0, 9, 40)).mask(frame.index % 9 == 4),
        "transform": frame.name.str.upper().where(frame.index < 2),
    }
    found = {verb: verbs(book_of(frame.assign(new=new)).paint("blue", "F1"))[0] for verb, new in columns.items()}
    assert found == {verb: verb for verb in columns}


def test_a_mistake_beyond_the_sample_is_seen():
    frame = painted_sketches.records(np.random.default_rng(1), 3000)
    best = cl.suggest(frame.assign(total=(frame.units * frame.price).mask(frame.index == 2500, 1)))[0]
    assert (best.verb, "all but 1 cell" in best.reason) == ("check", True)


def test_a_yellow_column_goes_to_the_verb_by_name(frame):
    book = book_of(frame.assign(total=frame.units * frame.price)).paint("yellow", "F:F")
    best = cl.suggest(book)[0]
    assert (best.verb, best.arguments) == ("formulas", {"target": ["total"]})
    assert best.run(book).changes[0].after == "=D2*E2"


def test_remarks_are_no_gaps(frame):
    remarks = pd.Series({3: "late", 11: "ok", 20: "late", 33: "ok"})
    assert clear_winner(cl.suggest(frame.assign(extra=remarks))) is None


def test_a_plain_table_gets_sketches_that_run_but_never_unasked(frame):
    found = cl.suggest(frame)
    select = next(each for each in found if each.verb == "select")
    assert clear_winner(found) is None
    assert set(select.sketch) == {"blue", "red"}
    assert 3 <= len(select.run(frame).frame) < len(frame)


def test_used_colors_are_spent_until_more_are_added(frame):
    book = book_of(frame).paint("blue", "A2:E2").paint("red", "A3:E3").paint("green", "A4:E4")
    after = cl.cluster(book).workbook
    assert clear_winner(cl.suggest(after)) is None
    assert verbs(after.paint("red", "A9:E9"))[0] == "cluster"


def test_the_colored_table_is_taken_unless_one_is_named(frame):
    gaps = frame.assign(price=frame.price.mask(frame.index > 30))
    book = cl.Workbook({"first": gaps, "second": frame}).paint("yellow", "second!A3")
    assert (cl.suggest(book)[0].verb, cl.suggest(book)[0].arguments) == ("select", {"table": "second"})
    assert verbs(book, table="first")[0] == "predict"
    with pytest.raises(cl.BadInput, match="no table 'third'"):
        cl.suggest(book, table="third")


@pytest.mark.parametrize("suffix", [".log", ".txt"])
def test_a_log_gets_examples_to_start_from(tmp_path, suffix):
    path = tmp_path / f"night{suffix}"
    path.write_text("".join(f"06:0{n} freezer {name} at {n + 3} C\n" for n, name in enumerate(["ab", "cd", "ef", "g"])))
    best = cl.suggest(path)[0]
    assert (best.verb, best.is_ready) == ("extract", False)
    assert best.run(path).frame.values.tolist()[-1] == ["06:03", "g", "6"]


@pytest.mark.parametrize("rows", [[], [["a", "b"]], [["a"], [1]], [["a", "b"], [None, "?"], [1, None]]])
def test_next_to_nothing_has_no_winner(rows):
    assert clear_winner(cl.suggest(cl.Workbook({"data": rows}))) is None


def test_choices_tip_a_close_call_in_that_situation_only(frame):
    book = book_of(frame).paint("blue", "A2").paint("red", "A3")
    for _ in range(5):
        next(each for each in cl.suggest(book) if each.verb == "cluster").taken()
    assert verbs(book)[:2] == ["cluster", "select"]
    assert verbs(book_of(frame).paint("blue", "A2"))[0] == "select"
    stored = json.loads(habits.location().read_text())
    assert stored == {"version": 1, "taken": {"rows blue red: select": {"cluster": 5}}}
    habits.forget()
    assert verbs(book)[0] == "select"


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 1, "taken": {"a": {"b": "c"}}}'])
def test_damaged_counts_start_again(frame, content):
    habits.location().parent.mkdir()
    habits.location().write_text(content)
    (best := cl.suggest(frame)[0]).taken()
    assert habits.choices(best.situation) == {best.verb: 1}


def test_counts_of_a_later_release_are_left_alone(frame):
    habits.location().parent.mkdir()
    habits.location().write_text('{"version": 2}')
    cl.suggest(frame)[0].taken()
    assert habits.location().read_text() == '{"version": 2}'


NAMES = ["Ada Byron", "Alan Turing", "Mary Lee", "Kurt Vogel", "Emmy Noether", "John Backus"]


@pytest.mark.parametrize("typed", [1, 4, 5])
@pytest.mark.parametrize("colored", [None, "A2:B{}", "B1"])
def test_typed_text_is_filled_however_much_is_done_and_colored(typed, colored):
    mails = [f"{name.lower().replace(' ', '.')}@example.org" for name in NAMES]
    book = cl.Workbook({"people": pd.DataFrame({"name": NAMES, "mail": mails[:typed] + [None] * (6 - typed)})})
    book = book.paint("yellow", colored.format(typed + 1)) if colored else book
    assert clear_winner(cl.suggest(book)).verb == "transform"


@pytest.mark.parametrize("color", ["yellow", "red", "green"])
def test_colors_may_point_at_a_mistake_or_at_gaps(color):
    rng = np.random.default_rng(0)
    orders = pd.DataFrame({"count": rng.integers(2, 30, 25), "price": rng.uniform(2, 90, 25).round(2)})
    wrong = orders.assign(total=orders["count"] * orders.price + 90 * (orders.index == 5))
    holed = orders.assign(price=orders.price.mask(orders.index.isin([3, 8])))
    for frame, cells, verb in ((wrong, ["C7"], "check"), (holed, ["B5", "B10"], "predict")):
        book = cl.Workbook({"orders": frame}).paint(color, *cells)
        best = cl.suggest(book)[0]
        assert (best.verb, best.is_ready) == (verb, color != "red")
        result = best.run(book)
        assert len(result.frame if verb == "check" else result.cells) == len(cells)


def test_an_infinite_number_is_far_out(frame):
    frame = frame.assign(price=frame.price.mask(frame.index == 3, np.inf))
    outliers = next(each for each in cl.suggest(book_of(frame)) if each.verb == "outliers")
    assert outliers.sketch == {"red": ["data!E5"]}
