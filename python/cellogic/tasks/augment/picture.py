"""A picture of the graph of relationships, and under it each tree. It is drawn from a result's plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from cellogic.core.drawing import drawing
from cellogic.core.report import with_rest
from cellogic.core.workbook import Path

Data = Mapping[str, Any]
Spots = dict[str, tuple[float, float]]

_FILLS = {"base": "#9DC3E6", "joined": "#C6E0B4", "passed through": "#FFF2CC", "pruned": "#F8CBAD"}
_UNUSED = "#F2F2F2"
_MOST_TABLES = 50  # in the graph; those of the tree are always there
_MOST_NAMED = 3  # features in a box
_LONGEST = 28  # characters in a name


def draw(path: Path, data: Data) -> None:
    base, outcomes = data["base"], _outcomes(data)
    parents = {s["table"]: s["relationship"]["left"] for s in reversed(data["steps"]) if s["relationship"]}
    graph = _laid_out(base, {name: parents.get(name) for name in outcomes if name != base})
    trees = [_laid_out(base, {join["name"]: join["parent"] for join in tree["joins"]}) for tree in data["trees"]]
    heights = [0.4 * (1 + _extent(graph, 1)) + 0.5, *(0.95 * (1 + _extent(spots, 1)) + 0.4 for spots in trees)]
    depth = max(2, *(_extent(spots, 0) for spots in (graph, *trees)))
    with drawing(path, 3.2 * (depth + 1), sum(heights)) as figure:
        panels = figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        for axes, spots in zip(panels, (graph, *trees), strict=True):
            axes.set(xlim=(-0.45, depth + 0.45), ylim=(_extent(spots, 1) + 0.6, -0.6))
            axes.axis("off")
        _draw_graph(panels[0], data, graph, outcomes)
        for number, (axes, tree, spots) in enumerate(zip(panels[1:], data["trees"], trees, strict=True), start=1):
            _draw_tree(axes, number, base, tree, spots)


def _outcomes(data: Data) -> dict[str, str]:
    """The tables to draw, and the best that became of each."""
    used = [step for step in data["steps"] if step["outcome"] in ("joined", "passed through")]
    outcomes = {data["base"]: "base"} | {step["table"]: step["outcome"] for step in used}
    for step in data["steps"]:
        if len(outcomes) < _MOST_TABLES:
            outcomes.setdefault(step["table"], step["outcome"])
    return outcomes


def _laid_out(root: str, parents: Mapping[str, str | None]) -> Spots:
    """Depth runs to the right, and each leaf has a line. What the root does not reach comes last."""
    tree = nx.DiGraph([(str(parent), name) for name, parent in parents.items() if parent in (root, *parents)])
    tree.add_node(root)
    depths = nx.single_source_shortest_path_length(tree, root)
    spots: Spots = {}
    line = 0
    for name in [*nx.dfs_postorder_nodes(tree, root), *(name for name in parents if name not in depths)]:
        lines = [spots[child][1] for child in tree.successors(name)] if name in depths else []
        spots[name] = depths.get(name, 0), (min(lines) + max(lines)) / 2 if lines else line
        line += not lines
    return spots


def _extent(spots: Spots, axis: int) -> float:
    return max(spot[axis] for spot in spots.values())


def _draw_graph(axes: Any, data: Data, spots: Spots, outcomes: Mapping[str, str]) -> None:
    shown = next((tree for tree in data["trees"] if tree["shown"]), data["trees"][0])
    used = {_ends(join["relationship"]) for join in shown["joins"]}
    tried = {_ends(step["relationship"]) for step in data["steps"] if step["relationship"]}
    for each in (each for each in data["relationships"] if {each["left"], each["right"]} <= spots.keys()):
        start, end, is_weak = spots[each["left"]], spots[each["right"]], each["score"] < data["threshold"]
        if _ends(each) in tried:
            style = {"color": "#333333", "lw": 1.8} if _ends(each) in used else {"color": "#999999", "lw": 0.8}
            _edge(axes, start, end, f"{each['score']:.2f}", ls=":" if is_weak else "-", **style)
        elif not is_weak:
            _edge(axes, start, end, "", color="#DDDDDD", lw=0.6, connectionstyle="arc3,rad=0.3")
    for name, outcome in outcomes.items():
        _box(axes, spots[name], [name], outcome)
    left_out = len({step["table"] for step in data["steps"]} - outcomes.keys())
    title = "Relationships. Green: joined. Yellow: passed through. Red: pruned. Gray: unused."
    axes.set_title(title + (f" {left_out:,} more tables are not shown." if left_out else ""), loc="left", size=10)


def _draw_tree(axes: Any, number: int, base: str, tree: Data, spots: Spots) -> None:
    _box(axes, spots[base], [base], "base")
    for join in tree["joins"]:
        label = f"{_short(join['relationship']['left_column'])}\n{join['match_rate']:.0%}{', many' * join['many']}"
        _edge(axes, spots[join["parent"]], spots[join["name"]], label, color="#333333", lw=1.2)
        names = [name.removeprefix(f"{join['name']}.") for name in join["features"]]
        lines = [join["name"], *(f"+ {name}" for name in with_rest(names[:_MOST_NAMED], len(names)))]
        _box(axes, spots[join["name"]], lines, "joined" if names else "passed through")
    score = tree["score"]
    title = f"Tree {number}: {score['metric']} {score['value']:.3f}, against {score['base']:.3f} for the base table"
    axes.set_title(title, loc="left", size=10, weight="bold" if tree["shown"] else "normal")


def _edge(axes: Any, start: tuple[float, float], end: tuple[float, float], label: str, **style: Any) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-", **style}, zorder=1)
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    if label:
        paper = {"color": "white", "pad": 1}
        axes.text(*middle, label, size=7, ha="center", va="center", bbox=paper, parse_math=False)


def _box(axes: Any, spot: tuple[float, float], lines: Sequence[str], outcome: str) -> None:
    frame = {"boxstyle": "round", "fc": _FILLS.get(outcome, _UNUSED), "ec": "#666666"}
    text = "\n".join(map(_short, lines))
    axes.text(*spot, text, size=8, ha="center", va="center", ma="left", bbox=frame, parse_math=False, zorder=4)


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"


def _ends(relationship: Data) -> frozenset[tuple[str, str]]:
    return frozenset((relationship[side], relationship[f"{side}_column"]) for side in ("left", "right"))
