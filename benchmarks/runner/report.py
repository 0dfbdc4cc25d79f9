"""The results as tables at the terminal, and as a page with plots."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from benchmarks.runner import catalog
from benchmarks.runner.jobs import Row, Table
from benchmarks.runner.results import Results
from cellogic.cells.wording import counted
from cellogic.cli import terminal
from cellogic.files.atomic import atomic_write

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 70rem; margin: 2rem auto;
       padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }
div, pre { overflow-x: auto }
table { border-collapse: collapse; margin: .5rem 0 1.5rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: left; vertical-align: top }
thead th { border-bottom: 1px solid #1c1c1c }
tbody tr:nth-child(even) { background: #f4f4f4 }
.number { text-align: right }
img { max-width: 100%; display: block; margin: 1.5rem 0 }
.failure { color: #a40000 }
"""


def show(results: Results, name: str) -> None:
    terminal.say(name, style="bold")
    for table in catalog.tables(name, results.rows(name)):
        show_table(table)
    for outcome in results.failures(name):
        terminal.say(f"{outcome.job.label}: {outcome.status}. {outcome.error}", style="red")
        terminal.say()


def show_table(table: Table) -> None:
    caption, rows = table
    if caption:
        terminal.say(caption)
    terminal.table(list(rows[0]), [[_rounded(value) for value in row.values()] for row in rows])
    terminal.say()


def _rounded(value: object) -> object:
    if not isinstance(value, float):
        return value
    return round(value) if abs(value) >= 1000 else float(f"{value:.3g}")


def write_page(results: Results, folder: Path) -> Path:
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f"<title>cellogic benchmarks</title><style>{_STYLE}</style><h1>cellogic benchmarks</h1>",
        *_conditions(results),
        _table(("", results.overview())),
        *(line for name in results.names for line in _section(results, name, folder)),
    ]
    with atomic_write(page := folder / "report.html") as file:
        file.write("\n".join(lines).encode(errors="replace"))
    return page


def _conditions(results: Results) -> Iterator[str]:
    where = f"{results.at_once} at a time" if results.at_once else "on a Dask cluster"
    yield f"<p><code>{escape(results.command)}</code></p>"
    yield (
        f"<p>Started {results.started}, with seeds {', '.join(map(str, results.settings.seeds))}. Jobs ran {where}. "
        'Every figure is in <a href="results.json">results.json</a>.</p>'
    )
    if results.settings.quick:
        yield "<p>A quick run has small inputs: it shows that the suite works, and its figures are not for citing.</p>"
    if waiting := results.waiting():
        yield f'<p class="failure">The run was interrupted, with {counted(waiting, "job")} to go.</p>'
    for machine in results.machines:
        versions = ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
        text = "{processor}, {cores} cores, {memory GB} GB, {system}. Commit {commit}.".format_map(machine)
        yield f"<p>{escape(text)}<br><small>{escape(versions)}</small></p>"


def _section(results: Results, name: str, folder: Path) -> Iterator[str]:
    yield f"<h2>{escape(name)}</h2>"
    for outcome in results.failures(name):
        said = escape(f"{outcome.job.label}: {outcome.status}. {outcome.error}")
        yield f'<details><summary class="failure">{said}</summary><pre>{escape(outcome.log)}</pre></details>'
    rows = results.rows(name)
    for title, figure in catalog.plots(name, rows).items():
        plot = f"{name}-{title.lower().replace(' ', '-')}.svg"
        with atomic_write(folder / plot) as file:
            figure.savefig(file, format="svg")
        yield f'<img src="{escape(plot)}" alt="{escape(title)}">'
    yield from map(_table, catalog.tables(name, rows))


def _table(table: Table) -> str:
    caption, rows = table
    numeric = {key for key in rows[0] if all(type(row[key]) in (int, float, type(None)) for row in rows)}

    def line(tag: str, row: Row) -> str:
        cells = (
            f"<{tag}{' class=number' * (key in numeric)}>{escape(terminal.cell_text(_rounded(value)))}</{tag}>"
            for key, value in row.items()
        )
        return f"<tr>{''.join(cells)}</tr>"

    head, body = line("th", {key: key for key in rows[0]}), "\n".join(line("td", row) for row in rows)
    return f"<p>{escape(caption)}</p>" * bool(caption) + f"<div><table><thead>{head}<tbody>{body}</table></div>"
