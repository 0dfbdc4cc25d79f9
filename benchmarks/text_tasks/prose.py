"""Tasks from a folder in the layout of microsoft/prose-benchmarks."""

import json
from pathlib import Path

from benchmarks.text_tasks import Task

USUAL_GIVEN = 3


def prose_tasks(folder: Path) -> list[Task]:
    """The first rows are the examples: as many as the spec's "Given" says, or else up to three."""
    found = []
    for file in sorted(folder.glob("Transformation.Text/*/spec.json")) or sorted(folder.glob("*/spec.json")):
        spec = json.loads(file.read_bytes())
        rows = [(tuple(cell or "" for cell in row["Input"]), row["Output"] or "") for row in spec["Examples"]]
        given = spec.get("Given", min(USUAL_GIVEN, len(rows) - 1))
        if 0 < given < len(rows):
            found.append(Task(file.parent.name, None, rows[:given], rows[given:]))
    if not found:
        raise FileNotFoundError(f"{folder} holds no Transformation.Text/NAME/spec.json with rows to learn and to test.")
    return found
