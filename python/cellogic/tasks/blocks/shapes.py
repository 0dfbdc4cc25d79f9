"""The required shape of the graph between the blocks. clingo chooses which blocks are linked."""

import re
from collections.abc import Sequence

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput, Conflict
from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.blocks.fit import Fit, Image

CORE = "core_periphery"
FEWEST_BLOCKS = {"ring": 3, "hierarchy": 3, "stick": 2, "star": 3, CORE: 2}
MOST_BLOCKS = 16
_SYNONYMS = {"cycle": "ring", "tree": "hierarchy", "path": "stick", "chain": "stick", "core": CORE}
_SCALE = 100_000  # of the largest gain, which keeps clingo's sums inside 32 bits
_EFFORT = 10_000  # conflicts


def shape_named(name: str, k: int | None) -> str:
    shape = "_".join(word for word in re.findall(r"[a-z]+", str(name).lower()) if word != "and")
    if (shape := _SYNONYMS.get(shape, shape)) not in FEWEST_BLOCKS:
        raise BadInput(f"There is no shape {name!r}. Choose from: ring, hierarchy, stick, star, core-periphery.")
    if isinstance(k, int | np.integer) and 0 < k < FEWEST_BLOCKS[shape]:
        raise Conflict(f"A {spoken(shape)} needs {FEWEST_BLOCKS[shape]} blocks or more, not {k}. Raise k.")
    return shape


def spoken(shape: str) -> str:
    return "core and periphery" if shape == CORE else shape


def best_links(gains: Floats, shape: str, deadline: Deadline) -> Image:
    """The links of this shape whose gains add up to most."""
    k, unit = len(gains), _SCALE / (np.abs(gains).max() or 1)
    pairs = np.argwhere(np.triu(np.ones((k, k)), 0 if shape == CORE else 1)).tolist()
    facts = [Term("gain", one, other, round(unit * gains[one, other])) for one, other in pairs]
    facts += [Term("block", block) for block in range(k)]
    options = ["--heuristic=Domain", f"--solve-limit={_EFFORT}"]
    found = solve(["blocks/image", f"blocks/{shape}"], facts, deadline, options=options).best
    if found is None:
        raise Conflict(f"No {spoken(shape)} of {k} blocks was found. Try another k.")
    links = np.zeros((k, k), bool)
    for one, other in found.arguments("link"):
        links[one, other] = links[other, one] = True
    return links


def shaped(fit: Fit, shape: str, deadline: Deadline) -> Fit:
    """The same blocks, with the links that fit them best."""
    own = fit.sums / fit.pairs.clip(1)
    inner = np.eye(fit.k, dtype=bool) & (shape != CORE)  # a block's own strength is free, but for the periphery's
    floor = fit.background if fit.links.any() else float(own[~inner & (fit.pairs > 0)].min())
    excess = own - floor
    gains = fit.pairs * excess * np.abs(excess) * (2 - np.eye(fit.k))
    links = best_links(gains - fit.problem.link_cost, shape, deadline)
    return Fit(fit.problem, fit.labels, links | inner, links)


def described(shape: str, names: Sequence[str], links: Sequence[tuple[str, str]]) -> str:
    import networkx as nx

    image: nx.Graph[str] = nx.Graph()
    image.add_nodes_from(names)
    image.add_edges_from(links)
    if shape == CORE:
        core = [name for name in names if image.has_edge(name, name)]
        ties = [f"{name} is tied to {' and '.join(image[name])}" for name in names if name not in core]
        return f"The core is {' and '.join(core)}. Of the periphery, {'; '.join(ties)}."
    if shape in ("ring", "stick"):
        order = list(nx.dfs_preorder_nodes(image, min(names, key=lambda name: len(image[name]))))
        return f"The blocks form a {shape}: {' - '.join(order + order[:1] * (shape == 'ring'))}."
    top = max(nx.center(image), key=lambda name: len(image[name]))
    if shape == "star":
        return f"The blocks form a star around {top}."
    levels = [f"{name} is over {' and '.join(below)}" for name, below in nx.bfs_successors(image, top)]
    return f"The blocks form a hierarchy: {'; '.join(levels)}."
