"""Tasks for `learn`, made from seeds, in Popper's layout. Their labels are computed in Python.

task = generate("droplast", seed=0, examples=10, noise=0.1, irrelevant=5)
folder = task.write(parent)     # parent/droplast/{bk,exs,bias}.pl, and parent/droplast.test.pl
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.ilp_tasks import graphs, kinship, lists, robots, scenes, strings
from benchmarks.ilp_tasks.family import Labelled, World, bias_text

KINDS = {kind.name: kind for module in (scenes, kinship, graphs, lists, robots, strings) for kind in module.KINDS}
FAMILIES = list(dict.fromkeys(kind.family for kind in KINDS.values()))
MOST_IDLE_DRAWS = 3000  # after as many draws with nothing new, a small world is taken to be used up


@dataclass(frozen=True)
class Task:
    name: str
    family: str
    background: str
    bias: str
    train: Sequence[Labelled]
    test: Sequence[Labelled]  # never noisy, and never in `train`
    solution: str  # a program that is right on all of `test`; a shorter one may exist
    noisy: bool

    def write(self, parent: Path) -> Path:
        """The task's folder. The unseen examples go beside it, where no learner looks."""
        folder = parent / self.name
        folder.mkdir(parents=True, exist_ok=True)
        files = {
            folder / "bk.pl": self.background,
            folder / "bias.pl": self.bias,
            folder / "exs.pl": _examples_text(self.train),
            parent / f"{self.name}.test.pl": _examples_text(self.test),
        }
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
        return folder


def generate(
    name: str,
    seed: int = 0,
    *,
    examples: int | None = None,
    noise: float = 0.0,
    irrelevant: int = 0,
    unseen: int = 100,
    negatives: bool = True,
    types: bool = True,
    directions: bool = True,
) -> Task:
    """A task with `examples` of each sign, of which the share `noise` then get the wrong one.

    `irrelevant` predicates join the background. There are `unseen` test examples of each sign, or as many as a small
    world has left. They are drawn first, so that the points of a learning curve share them.
    """
    if name not in KINDS:
        raise ValueError(f"There is no task {name!r}. The tasks are: {', '.join(KINDS)}.")
    kind = KINDS[name]
    examples = kind.examples if examples is None else examples
    if examples < 1 or unseen < 1 or irrelevant < 0 or not 0 <= noise <= 1:
        raise ValueError("examples and unseen must be above 0, irrelevant at least 0, and noise between 0 and 1.")
    world = kind.build(Random(f"{name} {seed}"), irrelevant)
    train: list[Labelled] = []
    test: list[Labelled] = []
    for sign, drawn in _distinct(world, Random(f"{name} {seed} examples"), examples + unseen).items():
        if len(drawn) <= examples:
            raise ValueError(f"{name} has only {len(drawn)} examples of one sign: ask for fewer than that.")
        test += [(example, sign) for example in drawn[:-examples]]
        if sign or negatives:
            train += [(example, sign) for example in drawn[-examples:]]
    flipped = set(Random(f"{name} {seed} noise").sample(range(len(train)), round(noise * len(train))))
    train = [(example, sign != (index in flipped)) for index, (example, sign) in enumerate(train)]
    bias = bias_text(world, types=types, directions=directions)
    return Task(name, kind.family, _background_text(world), bias, train, test, world.solution, noise > 0)


def _distinct(world: World, rng: Random, wanted: int) -> dict[bool, list[str]]:
    """Only the facts of the examples that are kept stay in the world."""
    drawn: dict[bool, dict[str, None]] = {True: {}, False: {}}
    idle = 0
    while idle < MOST_IDLE_DRAWS and min(map(len, drawn.values())) < wanted:
        known = len(world.facts)
        example, sign = world.draw(rng)
        if len(drawn[sign]) < wanted and example not in drawn[sign]:
            drawn[sign][example], idle = None, 0
        else:
            del world.facts[known:]
            idle += 1
    return {sign: list(found) for sign, found in drawn.items()}


def _background_text(world: World) -> str:
    facts: dict[str, list[str]] = {}
    for fact in world.facts:
        facts.setdefault(fact.partition("(")[0], []).append(f"{fact}.")
    parts = [
        pred.source or "\n".join(facts.get(pred.name, [f":- dynamic {pred.name}/{pred.arity}."])) for pred in world.body
    ]
    return "\n".join(parts) + "\n"


def _examples_text(examples: Sequence[Labelled]) -> str:
    ordered = sorted(examples, key=lambda example: not example[1])
    return "".join(f"{'pos' if sign else 'neg'}({example}).\n" for example, sign in ordered)
