"""Which verbs are timed through which interface, and at which sizes."""

from collections.abc import Iterator

Cells = tuple[str, str, list[str]]  # an interface, a verb and its sizes

CELL_SECONDS = 20  # the `timeout` of each call
SIZES = {"100": (100, 0), "10k": (10**4, 0), "wide": (1000, 200), "million": (10**6, 0)}  # rows, columns
SMALL = ["100", "10k", "wide"]
BRIDGES = ("janus", "pyswip")
BASELINE = "import pandas"

PAGE_VERBS = [
    *("select", "transform", "wrangle", "formulas", "check", "predict", "complete", "cluster"),
    *("communities", "blocks", "patterns", "outliers", "augment", "extract"),
]
VERBS = [*PAGE_VERBS, "learn", "suggest"]
WITHOUT_REPLAY = ("learn", "suggest")

PROLOG_GOALS = {
    "select": "consult({file}), learn_selection(user, Queries), selected_rows(user, Queries, _)",
    "transform": "consult({file}), learn_column(user, data, label, Rule), print_column_rule(Rule)",
    "wrangle": "consult({file}), raw_sheet(user, data, Sheet), sheet_clues(user, data, Clues), "
    "learn_wrangle(Sheet, Clues, [], learned(_, Steps, _)), run_steps(Steps, Sheet, _)",
    "extract": 'read_file_to_string({file}, Text, []), learn_extraction(Text, ["name", "units"], {example}, '
    "learned(Extraction, _)), extraction_rows(Extraction, Text, _)",
    "learn": "learn_folder({file}, [], Learned), print_learned(Learned)",
}

QUICK: list[Cells] = [("janus", "select", ["100"]), ("command", "transform", ["100"]), ("prolog", "learn", ["100"])]


def planned_cells(everything: bool) -> Iterator[Cells]:
    """Every cell would take half an hour. The usual plan leaves out those that others foretell."""
    yield "command", BASELINE, ["100"]
    for verb in VERBS:
        yield "janus", verb, list(SIZES)
        yield "command", verb, SMALL if everything else SMALL[:2]
        if everything or verb in ("select", "transform"):
            yield "command", verb, ["million"]
        if everything or verb in PROLOG_GOALS:
            yield "pyswip", verb, list(SIZES) if everything or verb == "transform" else SMALL
        if verb in PROLOG_GOALS:
            yield "prolog", verb, SMALL
        if verb in PROLOG_GOALS and everything:
            yield "prolog", verb, ["million"]
    yield "page", "all", SMALL if everything else SMALL[:2]
    for verb in ("transform", "formulas", "check", "predict", "complete") if everything else ["transform"]:
        yield "page", verb, ["million"]
