"""What the demo does, in order. The examples in the docs run among the files that it leaves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cellogic import Workbook
from cellogic.cli.demo import ice_cream, story, trade


@dataclass(frozen=True)
class Step:
    story: str
    inputs: Mapping[str, Callable[[], Workbook] | str]  # the files to make first, by name: a workbook, or a text
    command: str  # as a user would type it, with {folder} for the demo's folder
    # More files to make, by coloring one that an earlier step wrote.
    colored: Mapping[str, tuple[str, Callable[[Workbook], Workbook]]] = field(default_factory=dict)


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
    Step(
        "The first two warnings of a log are typed as records. What are the others?",
        {"freezers.log": ice_cream.FREEZER_LOG},
        "extract {folder}/freezers.log -e 06:02,north,-14.5 -e 07:41,counter,-9.0 --columns time,freezer,degrees "
        "-o {folder}/warnings.xlsx",
    ),
    Step(
        "In a report, the cells of one sale are blue and those of another are orange. What is the tidy table?",
        {"season.xlsx": ice_cream.colored_season},
        "wrangle {folder}/season.xlsx -o {folder}/tidy.xlsx --save-model {folder}/tidy.pl",
    ),
    Step(
        "Invoices were pasted as plain values. Which formulas were behind them?",
        {"invoices.xlsx": ice_cream.invoices},
        "formulas {folder}/invoices.xlsx -o {folder}/live.xlsx --save-model {folder}/live.pl",
    ),
    Step(
        "In a copy of them, someone has retyped a figure. Which one?",
        {"retyped.xlsx": ice_cream.retyped_invoices},
        "check {folder}/retyped.xlsx -o {folder}/checked.xlsx --save-model {folder}/checks.pl",
    ),
    Step(
        "Two quiet days are colored yellow, and two busy ones green. Which kind is each other day?",
        {"days.xlsx": ice_cream.colored_days},
        "cluster {folder}/days.xlsx -o {folder}/kinds.xlsx --save-model {folder}/kinds.pl",
    ),
    Step(
        "Which three kinds of recipe are there, each in a short rule?",
        {"recipes.xlsx": trade.recipes},
        "patterns {folder}/recipes.xlsx -k 3 -o {folder}/recipe-kinds.xlsx",
    ),
    Step(
        "Two trips of the van are colored red. What is odd about them?",
        {"trips.xlsx": trade.colored_trips},
        "outliers {folder}/trips.xlsx -o {folder}/odd-trips.xlsx",
    ),
    Step(
        "Some flavors often share a cone. Which go with the yellow lemon, and which with the purple hazelnut?",
        {"cones.xlsx": trade.colored_cones},
        "communities {folder}/cones.xlsx -o {folder}/families.xlsx",
    ),
    Step(
        "The vans run between these towns. Which are the core of the network?",
        {"routes.xlsx": trade.routes},
        "blocks {folder}/routes.xlsx --shape core-periphery -o {folder}/core.xlsx",
    ),
    Step(
        "The cones sold are colored blue. What on another sheet helps to predict them?",
        {"takings.xlsx": trade.colored_takings},
        "augment {folder}/takings.xlsx -o {folder}/augmented.xlsx",
    ),
    Step(
        "Last, one sheet from start to end. Two sales of a summer's report are colored. What is the tidy table?",
        {"summer.xlsx": story.raw_sales},
        "wrangle {folder}/summer.xlsx -o {folder}/summer-tidy.xlsx",
    ),
    Step(
        "In it, Florence is colored yellow and Oslo purple. Which kind is each other city?",
        {},
        "cluster {folder}/summer-colored.xlsx --table tidy -o {folder}/summer-cities.xlsx",
        {"summer-colored.xlsx": ("summer-tidy.xlsx", story.color_cities)},
    ),
    Step(
        "Three shops have not reported August. What will it be, what is their Total, and is there a Profit?",
        {},
        "complete {folder}/summer-cities.xlsx --table tidy -o {folder}/summer-complete.xlsx "
        "--save-model {folder}/summer.pl",
    ),
]
