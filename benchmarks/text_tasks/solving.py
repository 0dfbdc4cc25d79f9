"""Tasks as goals for solving.pl."""

from pathlib import Path

from benchmarks.text_tasks import Task
from cellogic.engines import Term, Text

LIBRARY = str(Path(__file__).resolve().with_suffix(""))


def goal(name: str, task: Task, *more: object) -> Term:
    examples = [Term("-", list(map(Text, inputs)), Text(output)) for inputs, output in task.examples]
    return Term(name, examples, [list(map(Text, inputs)) for inputs, _ in task.others], *more)
