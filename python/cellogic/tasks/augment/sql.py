"""A join tree as one statement that SQLite and DuckDB read alike."""

from collections.abc import Mapping, Sequence

from cellogic.cells.sql import literal, quoted
from cellogic.cells.table import Table
from cellogic.core.signature import Signature
from cellogic.tasks.augment.formats import with_listed_keys
from cellogic.tasks.augment.paths import Feature, Join, compares_as_text

_FUNCTIONS = {"sum": "SUM", "mean": "AVG", "min": "MIN", "max": "MAX"}


def statement(
    base: Signature,
    sources: Mapping[str, Signature],
    joins: Sequence[Join],
    features: Sequence[Feature],
    tables: Mapping[str, Table],
) -> str:
    """Lookups are left joins. Each table with many rows for a base row is grouped first, and then joined.

    `tables` are all that it reads, or none. They give the keys that a learned format lists.
    """
    aliases = {None: "t0"} | {join: f"t{number}" for number, join in enumerate(joins, start=1)}

    def keys(join: Join) -> list[tuple[str, str]]:
        link = with_listed_keys(join.relationship, tables) if tables else join.relationship
        sides = [(f"{aliases[join.parent]}.{quoted(one)}", f"{aliases[join]}.{quoted(two)}") for one, two in link.pairs]
        if compares_as_text(join, {**sources, base.name: base}) and not link.spelling:
            return [(f"CAST({one} AS TEXT)", f"CAST({two} AS TEXT)") for one, two in sides]
        return [link.spelling.sql(*pair) for pair in sides]

    def source(join: Join) -> str:
        table = f"(SELECT DISTINCT * FROM {quoted(join.table)})" if join.fanout == "repeated" else quoted(join.table)
        return f"{table} AS {aliases[join]}"

    clauses, shown = [], dict[Feature, str]()
    for join in joins:
        own, alias = [feature for feature in features if feature.join == join], aliases[join]
        if not join.aggregated:
            clauses.append(f"LEFT JOIN {source(join)} ON {_equal(keys(join))}")
            shown |= {feature: f"{alias}.{quoted(feature.column)}" for feature in own}
        elif own:
            first, *further = (step for step in join.path if step.aggregated)
            pairs, group = list(enumerate(keys(first), start=1)), f"g{alias[1:]}"
            summaries = "".join(f", {_summary(feature, alias)} AS c{n}" for n, feature in enumerate(own, start=1))
            inner_joins = "".join(f"\n  JOIN {source(step)} ON {_equal(keys(step))}" for step in further)
            inner = ", ".join(f"{theirs} AS k{n}" for n, (_, theirs) in pairs)
            places = ", ".join(str(n) for n, _ in pairs)
            grouped = f"  SELECT {inner}{summaries}\n  FROM {source(first)}{inner_joins}\n  GROUP BY {places}"
            same = _equal([(ours, f"{group}.k{n}") for n, (ours, _) in pairs])
            clauses.append(f"LEFT JOIN (\n{grouped}\n) AS {group} ON {same}")
            for number, feature in enumerate(own, start=1):
                cell = f"{group}.c{number}"
                shown[feature] = f"COALESCE({cell}, 0)" if feature.summary in ("count", "count_of") else cell
    listed = ",\n       ".join(["t0.*", *(f"{shown[feature]} AS {quoted(feature.name)}" for feature in features)])
    return "\n".join([f"SELECT {listed}", f"FROM {quoted(base.name)} AS t0", *clauses, "ORDER BY t0.rowid"])


def _equal(pairs: Sequence[tuple[str, str]]) -> str:
    return " AND ".join(map(" = ".join, pairs))


def _summary(feature: Feature, alias: str) -> str:
    cell = f"{alias}.{quoted(feature.column)}"
    if feature.summary == "count_of":
        cell = f"LOWER(TRIM({cell}))" if isinstance(feature.value, str) else cell
        return f"COUNT(CASE WHEN {cell} = {literal(feature.value)} THEN 1 END)"
    return "COUNT(*)" if feature.summary == "count" else f"{_FUNCTIONS[feature.summary]}({cell})"
