"""`./run bench`: each module of this folder that has `run(quick: bool) -> list[dict]` is a benchmark."""

import ast
import json
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from cellogic.cli import terminal
from cellogic.cli.app import reporting_errors
from cellogic.files.atomic import atomic_write

Row = dict[str, Any]


def benchmark_names() -> list[str]:
    """Found by reading the source, so that one benchmark starts without the imports of the others."""
    folder = Path(__file__).parent
    sources = {file.stem: file for file in folder.glob("[!_]*.py")}
    sources |= {file.parent.name: file for file in folder.glob("*/__init__.py")}
    return sorted(name for name, file in sources.items() if _defines_run(ast.parse(file.read_bytes())))


def _defines_run(module: ast.Module) -> bool:
    functions = [node.name for node in module.body if isinstance(node, ast.FunctionDef)]
    imports = [name for node in module.body if isinstance(node, ast.ImportFrom) for name in node.names]
    return "run" in functions or any((name.asname or name.name) == "run" for name in imports)


def show(rows: list[Row]) -> None:
    """Neighboring rows with the same keys make one table."""
    for keys, alike in groupby(rows, key=tuple):
        terminal.table(keys, [[_rounded(value) for value in row.values()] for row in alike])
        terminal.say()


def _rounded(value: object) -> object:
    if not isinstance(value, float):
        return value
    return round(value) if abs(value) >= 1000 else float(f"{value:.3g}")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(benchmark_names()))
@click.option("--quick", is_flag=True, help="Use small inputs only.")
@click.option("--json", "json_file", type=click.Path(dir_okay=False, path_type=Path), help="Also write the rows here.")
def main(names: tuple[str, ...], quick: bool, json_file: Path | None) -> None:
    """Run the named benchmarks, or all of them, and print their results."""
    results: dict[str, list[Row]] = {}
    with reporting_errors():
        for name in names or benchmark_names():
            terminal.say(name, style="bold")
            results[name] = import_module(f"{__package__}.{name}").run(quick)
            show(results[name])
            if json_file:  # after each benchmark, so that an interrupted run keeps what it measured
                with atomic_write(json_file) as file:
                    file.write(json.dumps(results, indent=2, default=terminal.json_value).encode())


if __name__ == "__main__":
    main(prog_name="./run bench")
