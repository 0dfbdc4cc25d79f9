"""Addresses, hints and model files, as Hypothesis makes them up: each is understood or refused."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cellogic as cl
from benchmarks.sample_calls import CALLS
from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area, column_letters
from cellogic.engines import Term, Text, Variable, read_terms
from tests.contract.checks import answer_or_refusal, examples


def spliced(text, pieces):
    """The text with a stretch of it replaced."""
    parts = st.tuples(st.integers(0, len(text)), st.integers(0, 6), pieces)
    return parts.map(lambda part: text[: part[0]] + part[2] + text[part[0] + part[1] :])


ANY_TEXT = st.text(st.characters(), max_size=6)
CORNERS = st.tuples(st.integers(1, MAX_ROW), st.integers(1, MAX_COLUMN))


@examples(60)
@given(st.text(min_size=1, max_size=8), CORNERS, CORNERS, st.sampled_from(["", "$"]), st.booleans())
def test_an_address_is_read_as_it_was_written(sheet, one, other, dollar, is_quoted):
    area = ":".join(f"{dollar}{column_letters(column).lower()}{dollar}{row}" for row, column in (one, other))
    name = "'" + sheet.replace("'", "''") + "'" if is_quoted else sheet
    expected = Area(*map(min, one, other), *map(max, one, other))
    assert cl.Workbook({sheet: [[1]], f"{sheet}2": [[2]]}).locate(f"{name}!{area}") == (sheet, expected)


@examples(150)
@given(st.lists(spliced("'data'!$A2:C$9", ANY_TEXT | st.text("!:$'AXFD0199 ", max_size=12)), min_size=1, max_size=2))
def test_any_address_is_painted_or_refused(addresses):
    with answer_or_refusal():
        book = cl.Workbook({"data": [["a", "b"], [1, 2]]}).paint("blue", *addresses)
        assert set(book.colors.values()) <= {"#5B9BD5"}


EDGES = st.sampled_from([0, -1, 1, 2, 3, 99, 2**31, 10**30, 10**400, 0.0, -0.5, 0.5, 1e308, 1e-320, float("inf")])
ODD = st.sampled_from(["", "nonsense", Text("x"), Text(""), [], [1, 2], [[]], Variable("X"), Term("halt", 1)])
NAMES = st.sampled_from(["cones", "city", "seller", "total", "data", "n0", "n3", "blue", "Rome"])
HINTS = {
    "cluster": ["size(5, 20)", "balance(city, 0.6)", "diameter(cones, 50)", "must_link(2, 4)", "density(1, 1, [city])"],
    "communities": ["size(2, 9)", "must_link(n0, n4)", "must_link(n0, n4, 0.6)", "cannot_link(n2, n3, 0.5)"],
    "predict": [
        "raises(cones)",
        "matters_more(price, cones)",
        "between(9, 0, 900)",
        "closer(9, 3, 4)",
        "within(9, 3, 50)",
    ],
    "complete": ["stronger(9, 14)", "related(cones, price)"],
}


def hints(verb):
    def with_arguments(hint):
        (term,) = read_terms(f"{hint}.")
        arguments = st.tuples(*(st.just(old) | EDGES | NAMES | ODD for old in term.args))
        return arguments.map(lambda new: str(Term(term.name, *new))) | spliced(hint, ANY_TEXT)

    return st.lists(st.sampled_from(HINTS[verb]).flatmap(with_arguments), min_size=1, max_size=2)


@pytest.mark.parametrize("call", HINTS, indirect=True)
@examples(15)
@given(data=st.data())
def test_any_hint_is_met_or_refused(call, data):
    with answer_or_refusal():
        assert call(call.book(), hints=data.draw(hints(call.verb))).model.explain()


@pytest.mark.parametrize("verb", HINTS)
def test_the_hints_that_are_fuzzed_start_out_right(verb):
    for hint in HINTS[verb]:
        assert CALLS[verb](CALLS[verb].book(), hints=[hint]).status != "cut short"


def _parts(term):
    return list(term.args) if isinstance(term, Term) else term if isinstance(term, list) else []


def _atoms(term):
    return {term} if isinstance(term, str) else {atom for part in _parts(term) for atom in _atoms(part)}


def _paths(term, path=()):
    """To each part of a term. Of a long list of numbers, the ends stand for the rest."""
    parts = _parts(term)
    places = [0, len(parts) - 1] if path and isinstance(term, list) and len(parts) > 2 else range(len(parts))
    return [path] * bool(path) + [each for place in places for each in _paths(parts[place], (*path, place))]


def mutated(term, path, draw, atoms):
    """One change, mostly of a kind that the grammar lets through, so that what lies behind it is tried."""
    parts, place = list(_parts(term)), path[0]
    old = parts[place]
    if len(path) > 1:
        news = [mutated(old, path[1:], draw, atoms)]
    elif isinstance(old, Term | list):
        others = [[], [old, old]] if isinstance(term, list) else [[draw(ODD)]]
        news = draw(st.sampled_from(others + [[[]]] * isinstance(old, list)))
    else:
        choices = [[draw(atoms if isinstance(old, str) else EDGES)]] * 3 + [[], [old, old]] * isinstance(term, list)
        news = draw(st.sampled_from(choices))
    parts[place : place + 1] = news
    return Term(term.name, *parts) if isinstance(term, Term) else parts


@pytest.fixture(scope="session")
def saved(clean, tmp_path_factory):
    """`saved(kind)` gives a call, the text of its model or of a recipe, and its statements."""
    path, known = tmp_path_factory.mktemp("models") / "model.pl", {}

    def get(kind):
        if kind not in known:
            call = CALLS["select" if kind == "recipe" else kind]
            (cl.Recipe([clean(CALLS["formulas"]), clean(call)]) if kind == "recipe" else clean(call).model).save(path)
            text = re.sub(r"(?m)^%.*\n", "", path.read_text())
            known[kind] = call, text, read_terms(text)
        return known[kind]

    return get


@pytest.mark.parametrize("kind", [*CALLS, "recipe"])
@examples(15)
@given(data=st.data())
def test_any_model_file_runs_or_is_refused(kind, saved, tmp_path, data):
    call, text, (first, *statements) = saved(kind)
    if data.draw(st.integers(0, 7)) == 7:
        text = data.draw(spliced(text, st.text(max_size=4) | st.text("()[],.'\"\\%_0e-X \n", max_size=3)))
    else:
        atoms = st.sampled_from(sorted(_atoms(statements), key=repr))
        statements = mutated(statements, data.draw(st.sampled_from(_paths(statements))), data.draw, atoms)
        text = "".join(f"{term}.\n" for term in [first, *statements])
    (tmp_path / "model.pl").write_text(text)
    with answer_or_refusal():
        model = cl.load(tmp_path / "model.pl")
        assert isinstance(model.explain(), str) and isinstance(model.prolog, str)
        result = call.replay(model, call.book(painted=False))
        assert result.workbook and result.doubts is not None and result.changes is not None
