"""The templates. Each is a record: typed slots, the relations among them, and the formulas to try."""

from collections.abc import Iterator
from functools import partial

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import cell
from cellogic.tasks.formulas.templates.relational.assignments import Template
from cellogic.tasks.formulas.templates.relational.crossings import crosses, picks
from cellogic.tasks.formulas.templates.relational.links import contained, ordered, steps
from cellogic.tasks.formulas.templates.relational.orders import adds_up, counts_up, ranks, ranks_within, runs
from cellogic.tasks.formulas.templates.relational.periods import counts_in_period, sums_in_period
from cellogic.tasks.formulas.templates.relational.probes import joins, probed
from cellogic.tasks.formulas.templates.relational.tallies import tallies


def whole(vector: Vector) -> Term:
    return Term("whole", vector)


def so_far(vector: Vector) -> Term:
    return Term("so_far", vector)


def _through_keys(name: str, relation: str, one: str, two: str, kind: str | None = "number") -> Iterator[Template]:
    """A template on one key and on two. `one` and `two` list their operators, and `kind` is the type of the values."""

    def formulas(operators: str, values: Vector | None, *pairs: tuple[Vector, Vector]) -> list[Term]:
        criteria = [term for keys, key in pairs for term in (whole(keys), cell(key))]
        return [Term(operator, *([whole(values)] if values else []), *criteria) for operator in operators.split()]

    values, last = ({"values": kind}, " values") if kind else ({}, "")
    yield Template(
        name,
        here={"target": kind or "number", "key": "key"},
        there={"keys": "key"} | values,
        needs=[(probed(relation), "target key" + last), (joins, "key keys")],
        formulas=lambda key, keys, values=None: formulas(one, values, (keys, key)),
    )
    yield Template(
        f"{name} by two keys",
        here={"target": kind or "number", "key": "key", "key2": "key"},
        there={"keys": "key", "keys2": "key"} | values,
        needs=[(probed(f"{relation}_by_two"), "target key key2" + last), (joins, "key keys"), (joins, "key2 keys2")],
        formulas=lambda key, keys, key2, keys2, values=None: formulas(two, values, (keys, key), (keys2, key2)),
    )


def _with_a_constant(name: str, relation: str, operator: str, has_values: bool = True) -> Template:
    return Template(
        name,
        here={"target": "number", "key": "key"},
        there={"keys": "key", "tested": "any"} | ({"values": "number"} if has_values else {}),
        needs=[(probed(relation), f"target key {'values' * has_values} tested criterion"), (joins, "key keys")],
        formulas=lambda key, keys, tested, criterion, values=None: [
            Term(operator, *([whole(values)] if values else []), whole(keys), cell(key), whole(tested), criterion)
        ],
    )


def _combination(key: Vector, keys: Vector, factor: Vector, values: Vector, how: str) -> list[Term]:
    found = Term("lookup", whole(values), whole(keys), cell(key))
    if how in ("discount", "surcharge"):
        return [Term("multiply", cell(factor), Term("subtract" if how == "discount" else "add", 1.0, found))]
    return [Term(how, cell(factor), found)]


def _flag(least: float, key: Vector, keys: Vector, labels: tuple[str | float, str | float]) -> Iterator[Term]:
    count = Term("count_if", whole(keys), cell(key))
    if labels == (1, 0):
        yield count
    yield Term("if", Term("greater", count, least), *labels)


def _ranks(values: Vector) -> Iterator[Term]:
    """Ties share the best rank, are broken by the order of the rows, or share their average rank."""
    plain = [Term(operator, cell(values), whole(values)) for operator in ("rank", "rank_rising")]
    earlier, ties = (Term("count_if", span(values), cell(values)) for span in (so_far, whole))
    yield from plain
    yield from (Term("subtract", Term("add", rank, earlier), 1.0) for rank in plain)
    yield from (Term("add", rank, Term("divide", Term("subtract", ties, 1.0), 2.0)) for rank in plain)


def _running(name: str, how: str) -> Template:
    return Template(name, _NUMBERS, [(runs(how), "target values")], lambda values: [Term(how, so_far(values))])


_NUMBERS = {"target": "number", "values": "number"}
_GROUPED = _NUMBERS | {"key": "key"}

# Where several explain one target, the earliest is proposed.
TEMPLATES: list[Template] = [
    *_through_keys("lookup", "fetches", "lookup", "lookup_by_two", "any"),
    *_through_keys("conditional count", "counts", "count_if", "count_ifs", None),
    *_through_keys("conditional sum", "sums", "sum_if", "sum_ifs"),
    *_through_keys("conditional average", "averages", "average_if", "average_ifs"),
    *_through_keys("conditional maximum", "largest", "top_if max_if", "top_ifs max_ifs"),
    *_through_keys("conditional minimum", "smallest", "min_if", "min_ifs"),
    _with_a_constant("count with a constant", "counts_where", "count_ifs", has_values=False),
    _with_a_constant("sum with a constant", "sums_where", "sum_ifs"),
    _with_a_constant("average with a constant", "averages_where", "average_ifs"),
    Template(
        "negated conditional sum",
        here={"target": "number", "key": "key"},
        there={"keys": "key", "values": "number"},
        needs=[(probed("negated_sums"), "target key values"), (joins, "key keys")],
        formulas=lambda key, keys, values: [Term("negate", Term("sum_if", whole(values), whole(keys), cell(key)))],
    ),
    Template(
        "column picked by its header",
        here={"target": "any", "name": "key"},
        needs=[(picks, "target name block")],
        formulas=lambda name, block: [Term("pick", Term("across", block), whole(block[0]), cell(name))],
    ),
    Template(
        "two-way lookup",
        here={"target": "any", "key": "key", "name": "key"},
        there={"keys": "key"},
        needs=[(crosses, "target key keys name block")],
        formulas=lambda key, keys, name, block: [
            Term("two_way_lookup", Term("across", block), whole(block[0]), whole(keys), cell(key), cell(name))
        ],
    ),
    Template(
        "count over a period",
        here={"target": "number"},
        there={"times": "number"},
        needs=[(counts_in_period, "target times period")],
        formulas=lambda times, period: [Term(f"count_{period[0]}", whole(times), *period[1:])],
    ),
    Template(
        "sum over a period",
        here={"target": "number"},
        there={"times": "number", "values": "number"},
        needs=[(sums_in_period, "target times period values")],
        formulas=lambda times, period, values: [Term(f"sum_{period[0]}", whole(values), whole(times), *period[1:])],
    ),
    Template(
        "flag for a key in another list",
        here={"target": "any", "key": "key"},
        there={"keys": "key"},
        needs=[(probed("flags_found"), "target key labels"), (joins, "key keys")],
        formulas=partial(_flag, 0.0),
    ),
    Template(
        "flag for a repeated key",
        here={"target": "any", "key": "key"},
        needs=[(probed("flags_repeats"), "target key labels")],
        formulas=lambda key, labels: _flag(1.0, key, key, labels),
    ),
    Template(
        "range lookup",
        here={"target": "any", "key": "number"},
        there={"bounds": "number", "values": "any"},
        needs=[(ordered, "bounds"), (contained, "target values"), (steps, "key target bounds")],
        formulas=lambda key, bounds, values: [Term("range_lookup", whole(values), whole(bounds), cell(key))],
    ),
    Template(
        "arithmetic through a foreign key",
        here={"target": "number", "key": "key", "factor": "number"},
        there={"keys": "key", "values": "number"},
        needs=[(probed("combines"), "target key factor values how"), (joins, "key keys")],
        formulas=_combination,
    ),
    Template(
        "share of a group",
        here=_GROUPED,
        needs=[(probed("shares"), "target key values")],
        formulas=lambda key, values: [
            Term("divide", cell(values), Term("sum_if", whole(values), whole(key), cell(key)))
        ],
    ),
    Template(
        "count across a row",
        here={"target": "number"},
        needs=[(tallies, "target run criterion")],
        formulas=lambda run, criterion: [Term("count_across", Term("across", run), criterion)],
    ),
    Template("rank", _NUMBERS, [(ranks, "target values")], _ranks),
    Template(
        "running count",
        here={"target": "number", "key": "key"},
        needs=[(counts_up, "target key")],
        formulas=lambda key: [Term("count_if", so_far(key), cell(key))],
    ),
    Template(
        "rank in a group",
        here=_GROUPED,
        needs=[(ranks_within, "target key values")],
        formulas=lambda key, values: [
            Term(operator, whole(key), cell(key), whole(values), cell(values))
            for operator in ("group_rank", "group_rank_rising")
        ],
    ),
    _running("running total", "sum"),
    _running("running average", "average"),
    _running("running maximum", "max"),
    _running("running minimum", "min"),
    Template(
        "running total of a group",
        here=_GROUPED,
        needs=[(adds_up, "target key values")],
        formulas=lambda key, values: [Term("sum_if", so_far(values), so_far(key), cell(key))],
    ),
]
