"""What the demo does, in order. The examples in the docs run among the files that it leaves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cellogic import Workbook
from cellogic.cli.demo import ice_cream


@dataclass(frozen=True)
class Step:
    story: str
    inputs: Mapping[str, Callable[[], Workbook]]  # the files to build first, by name
    command: str  # as a user would type it, with {folder} for the demo's folder


STEPS = [
    Step(
        "Three sales are colored blue, and three red. Which others are like the blue ones?",
        {"sales.xlsx": ice_cream.colored_sales},
        "select {folder}/sales.xlsx -o {folder}/selected.xlsx --save-model {folder}/selected.pl",
    ),
    Step(
        "One label is typed in. What are the others?",
        {"orders.xlsx": ice_cream.orders},
        "transform {folder}/orders.xlsx -o {folder}/labels.xlsx --save-model {folder}/labels.pl",
    ),
]
