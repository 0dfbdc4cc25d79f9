"""Templates as records, and the one call in which clingo fills their slots."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cellogic.engines import Term, solve
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression
from cellogic.tasks.formulas.templates.relational.facts import Facts, Relation


@dataclass(frozen=True)
class Template:
    """`here` and `there` give the type of each slot in the target's band and in one more, which may be the same.

    `needs` are relations with the slots they must hold among. A slot with no type takes a constant from its relation.
    `formulas` gets every slot but the target by name, and gives the forms to try, the most usual first.
    """

    name: str
    here: Mapping[str, str]
    needs: Sequence[tuple[Relation, str]]
    formulas: Callable[..., Iterable[Expression]]
    there: Mapping[str, str] = field(default_factory=dict)


def assignments(templates: Sequence[Template], facts: Facts) -> list[tuple[Template, dict[str, Any]]]:
    viable = [template for template in templates if all(facts.of(relation) for relation, _ in template.needs)]
    if not viable or facts.search.deadline.passed:
        return []
    ids: dict[Hashable, int] = {}
    instance = [*_template_terms(viable, facts, ids)]
    if any(_has_free_slot(template) for template in viable):
        for band in facts.search.bands:
            ids |= {vector: len(ids) + at for at, vector in enumerate(v for v in band.vectors if v not in ids)}
    instance += _vector_terms(facts, ids)
    things = list(ids)
    models = solve(["formulas/templates"], instance, facts.search.deadline, all_models=True).models
    return [
        (viable[model.arguments("use")[0][0]], {slot: things[thing] for slot, thing in model.arguments("assign")})
        for model in sorted(models, key=lambda model: (model.arguments("use"), model.arguments("assign")))
    ]


def _has_free_slot(template: Template) -> bool:
    return bool({*template.here, *template.there} - {slot for _, slots in template.needs for slot in slots.split()})


def _template_terms(templates: Sequence[Template], facts: Facts, ids: dict[Hashable, int]) -> Iterator[Term]:
    relations: dict[Relation, int] = {}
    for number, template in enumerate(templates):
        yield Term("template", number)
        for table, types in enumerate((template.here, template.there)):
            yield from (Term("slot", number, slot, kind, table) for slot, kind in types.items())
        for need, (relation, slots) in enumerate(template.needs):
            yield Term("needs", number, need, relations.setdefault(relation, len(relations)))
            yield from (Term("argument", number, need, at, slot) for at, slot in enumerate(slots.split()))
    rows = [(number, row) for relation, number in relations.items() for row in facts.of(relation)]
    for fact, (number, row) in enumerate(rows):
        yield Term("fact", number, fact)
        yield from (Term("member", fact, at, ids.setdefault(thing, len(ids))) for at, thing in enumerate(row))


def _vector_terms(facts: Facts, ids: Mapping[Hashable, int]) -> Iterator[Term]:
    bands = {band: number for number, band in enumerate(facts.search.bands)}
    for vector, number in ids.items():
        if isinstance(vector, Vector):
            yield Term("vector", number, bands[vector.band])
            yield from (Term("type", number, kind) for kind in facts.profiles[vector.band].types[vector])
            if vector in facts.targets:
                yield Term("target", number)
            if vector in facts.search.inputs:
                yield Term("input", number)
