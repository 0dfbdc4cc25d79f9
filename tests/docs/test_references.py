"""The references have every public name. The command line's is checked with the commands."""

import inspect
import re
from pathlib import Path

import pytest

import cellogic as cl

DOCS = Path(__file__).parents[2] / "docs"
PYTHON = (DOCS / "python.md").read_text(encoding="utf-8")
EXPORTS = """
    use_module(library(cellogic)), module_property(cellogic, exports(Exports)),
    forall(
        ( member(Name/Arity, Exports), functor(Head, Name, Arity), predicate_property(cellogic:Head, file(File)) ),
        format('~w ~w~n', [Name, File])
    )
"""


def has_name(page, name):
    return bool(re.search(rf"`{name}[`(/]", page))


def call(name):
    """The signature as the page writes it: with no annotations, and whole numbers as such."""
    signature = inspect.signature(getattr(cl, name))
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return re.sub(r"(\d)\.0\b", r"\1", f"`{name}{inspect.Signature(parameters)}`")


@pytest.mark.parametrize("name", cl.__all__)
def test_every_public_name_is_in_the_python_reference(name):
    assert has_name(PYTHON, name)
    if inspect.isfunction(getattr(cl, name)) or f"`{name}(" in PYTHON:
        assert call(name) in PYTHON


def test_every_predicate_but_the_steps_of_programs_is_in_the_prolog_reference(swipl):
    page = (DOCS / "prolog.md").read_text(encoding="utf-8")
    exports = [line.split(" ", 1) for line in swipl(EXPORTS).splitlines()]
    names = [name for name, file in exports if not re.search("/cellogic/(background|wrangle/operators)/", file)]
    assert "learn_selection" in names
    assert [name for name in names if not has_name(page, name)] == []
