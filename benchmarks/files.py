"""Reading a workbook with fills, and adding a column and saving it, beside openpyxl.

Each job runs in a fresh process. Its time starts after the imports, and its memory is the process's peak.
"""

import datetime
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Job = Callable[[Path], object]

_COLUMNS = 10
_COLORS = ("FFFF00", "5B9BD5", "FF6666")


def run(quick: bool) -> list[dict[str, Any]]:
    rows = 3_000 if quick else 100_000
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sales.xlsx")
        _make_workbook(path, rows)
        for task, jobs, target in (("read", "reads", 3), ("read, add a column, save", "saves", 5)):
            ours, peer = (_measured(f"{program}_{jobs}", path) for program in ("cellogic", "openpyxl"))
            figures.append(
                {
                    "task": task,
                    "rows": rows,
                    "CPU s": ours["seconds"],
                    "openpyxl CPU s": peer["seconds"],
                    "times as fast": peer["seconds"] / ours["seconds"],
                    "target": target,
                    "peak MB": ours["megabytes"],
                    "openpyxl peak MB": peer["megabytes"],
                }
            )
    return figures


def _make_workbook(path: Path, rows: int) -> None:
    """Text, numbers and dates, with shared strings as Excel writes them. One row in ten is colored."""
    import xlsxwriter

    pick = random.Random(0)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("sales")
        fills = [{}, *({"bg_color": f"#{color}"} for color in _COLORS)]
        looks = [(book.add_format(fill), book.add_format(fill | {"num_format": "yyyy-mm-dd"})) for fill in fills]
        sheet.write_row(0, 0, ["id", "customer", "city", "product", "units", "price", "cost", "rate", "stock", "day"])
        for row in range(1, rows + 1):
            plain, dated = pick.choice(looks[1:]) if pick.random() < 0.1 else looks[0]
            names = [f"{kind} {pick.randrange(n)}" for kind, n in (("Customer", 20_000), ("City", 200), ("Item", 900))]
            amounts = [round(pick.uniform(0, 500), 2) for _ in range(3)]
            sheet.write_row(row, 0, [row, *names, pick.randrange(50), *amounts, pick.randrange(9000)], plain)
            sheet.write(row, _COLUMNS - 1, datetime.date(2020, 1, 1) + datetime.timedelta(row % 1500), dated)


def cellogic_reads() -> Job:
    import cellogic.files.readers.xlsx  # noqa: F401 (or the job would import it)
    from cellogic import read

    return lambda path: (book := read(path), book.table().frame, book.sheets["sales"].fills)


def openpyxl_reads() -> Job:
    from openpyxl import load_workbook

    def job(path: Path) -> object:
        rows = load_workbook(path, read_only=True).active.iter_rows()
        return sum(cell.value is not None and cell.fill.patternType == "solid" for row in rows for cell in row)

    return job


def cellogic_saves() -> Job:
    import cellogic.files.readers.xlsx
    import cellogic.files.writers.xlsx  # noqa: F401
    from cellogic import read
    from cellogic.core.editing import with_values

    def job(path: Path) -> None:
        book = read(path)
        table = book.table()
        totals = table.frame["units"] * table.frame["price"]
        with_values(book, table, "total", totals, "transform").save(path.with_stem("ours"))

    return job


def openpyxl_saves() -> Job:
    from openpyxl import load_workbook

    def job(path: Path) -> None:
        book = load_workbook(path)
        sheet = book.active
        sheet.cell(1, _COLUMNS + 1, "total")
        for units, price in sheet.iter_rows(min_row=2, min_col=5, max_col=6):
            sheet.cell(units.row, _COLUMNS + 1, units.value * price.value)
        book.save(path.with_stem("theirs"))

    return job


def _measured(job: str, path: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.files", job, str(path)]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def _peak_megabytes() -> float:
    """On Linux, getrusage would count the memory that the parent had when it started this process."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


if __name__ == "__main__":
    prepared = globals()[sys.argv[1]]()
    start = time.process_time()
    prepared(Path(sys.argv[2]))
    print(json.dumps({"seconds": time.process_time() - start, "megabytes": _peak_megabytes()}))
