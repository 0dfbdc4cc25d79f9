"""pyproject.toml names what the code imports, and nothing else."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OWN_PACKAGES = ("cellogic", "benchmarks", "tests", "tools")
NEVER_IMPORTED = re.compile(r"cvc5|hatchling|import-linter|mypy|pytest-xdist|ruff|types-.*|.*-stubs")


def imported(*folders):
    names = set()
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module)
    tops = {name.partition(".")[0] for name in names} - {*sys.stdlib_module_names, *OWN_PACKAGES}
    distributions = packages_distributions()
    return {canonicalize_name(distributions.get(top, [top])[0]) for top in tops}


def named(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements} - {"cellogic"}


def extras(*names):
    return named(line for name in names for line in PROJECT["optional-dependencies"][name])


RUNTIME = named(PROJECT["dependencies"]) | extras("janus", "plot", "page", "dask")


def test_the_package_imports_just_what_it_declares():
    assert imported("python") == RUNTIME


def test_the_tests_and_benchmarks_import_just_what_dev_declares():
    assert imported("tests", "benchmarks") - RUNTIME == {
        name for name in extras("dev") if not NEVER_IMPORTED.fullmatch(name)
    }
