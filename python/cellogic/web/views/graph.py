"""The relationship graph as SVG: a column of tables for each step away from the base table."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import networkx as nx
from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

Link = Mapping[str, Any]
MOST_TABLES = 30
_WIDTH, _HEIGHT, _ACROSS, _DOWN, _LONGEST = 132, 32, 215, 54, 17


def draw_graph(
    base: str,
    tables: Sequence[str],
    links: Sequence[Link],
    joined: set[str],
    used: Callable[[Link], bool],
    on_table: Callable[[str], None],
    on_link: Callable[[Link], None],
) -> None:
    places = _places(base, tables, links)
    width, height = (max(place[axis] for place in places.values()) for axis in (0, 1))
    with _shape("svg", "graph", width=width + _WIDTH + 50, height=height + _HEIGHT + 4, role="group"):
        best = {
            frozenset((link["left"], link["right"])): link
            for link in sorted(links, key=lambda x: (used(x), x["score"]))
        }
        for ends, link in best.items():
            if ends <= places.keys():
                one, other = sorted(places[end] for end in ends)
                _link(link, one, other, used(link), partial(on_link, link))
        for name, (x, y) in places.items():
            kind = "base" if name == base else "joined" if name in joined else "unused"
            with _control(f"node {kind}", f"Table {name}", partial(on_table, name)):
                _shape("rect", x=x, y=y, width=_WIDTH, height=_HEIGHT, rx=6)
                _words(name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…", x + _WIDTH / 2, y + _HEIGHT / 2)


def _places(base: str, tables: Sequence[str], links: Sequence[Link]) -> dict[str, tuple[float, float]]:
    graph: nx.Graph[str] = nx.Graph((link["left"], link["right"]) for link in links)
    graph.add_node(base)
    depths = dict(nx.single_source_shortest_path_length(graph, base))
    beyond = max(depths.values()) + 1
    layers = defaultdict(list)
    for name in list(dict.fromkeys([*depths, *tables]))[:MOST_TABLES]:
        layers[depths.get(name, beyond)].append(name)
    tallest = max(map(len, layers.values()))
    return {
        name: (2 + depth * _ACROSS, 2 + (place + (tallest - len(names)) / 2) * _DOWN)
        for depth, names in layers.items()
        for place, name in enumerate(names)
    }


def _link(
    link: Link, one: tuple[float, float], other: tuple[float, float], used: bool, action: Callable[[], None]
) -> None:
    is_beside = one[0] == other[0]  # two tables of one column are tied by a bow on their right
    x1, y1, y2 = one[0] + _WIDTH, one[1] + _HEIGHT / 2, other[1] + _HEIGHT / 2
    x2 = x1 if is_beside else other[0]
    bend = x1 + 36 if is_beside else (x1 + x2) / 2
    with _control("link used" if used else "link", f"Relationship {link_title(link)}", action):
        _shape("path", d=f"M{x1},{y1} C{bend},{y1} {bend},{y2} {x2},{y2}")
        x, y = x1 + 27 if is_beside else bend, (y1 + y2) / 2
        _shape("rect", x=x - 19, y=y - 9, width=38, height=18, rx=9)
        _words(f"{link['score']:.2f}", x, y)


def link_ends(link: Link) -> tuple[str, str]:
    return f"{link['left']}.{link['left_column']}", f"{link['right']}.{link['right_column']}"


def link_title(link: Link) -> str:
    return " = ".join(link_ends(link))


def _shape(tag: str, classes: str = "", **attributes: object) -> ui.element:
    shape = ui.element(tag).classes(classes)
    shape.props.update(attributes)
    return shape


def _control(classes: str, name: str, action: Callable[[], None]) -> ui.element:
    group = _shape("g", classes, role="button", tabindex=0, **{"aria-label": name})
    return group.on("click", action, []).on("keydown.enter", action, [])


def _words(words: str, x: float, y: float) -> None:
    TextElement(tag="text", text=words).props.update(x=x, y=y)
