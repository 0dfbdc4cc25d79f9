"""Trains the domain classifier and the primitive ranker of `transform`: python -m tools.train_relevance

Generated tasks are solved with all background knowledge. A task needs the primitives of each good program that gets
its other rows right, their domains, and the domain that it was made for.
"""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.text_tasks import Task, tasks
from benchmarks.text_tasks.solving import LIBRARY, goal
from cellogic.engines import Deadline, Term, ask, ask_each

WEIGHTS = Path(__file__).parents[1] / "prolog/cellogic/relevance/weights.pl"
TASKS, SEED = 2400, 0
FEWEST_USES = 8  # of a primitive, for it to be ranked
MOST_WEIGHTS = 40  # of one model
# Real tasks are unlike generated ones, so the models are kept unsure of themselves.
INVERSE_REGULARIZATION = 0.4
ALWAYS_IN = {"core", "lookups"}
# Steps of general text that every search has, whatever the classifier says.
EVERYDAY = {"upper_case", "lower_case", "title_case", "sentence_case", "first_chars", "trim", "split", "words", "join"}

HEADER = """\
% Written by tools/train_relevance.py from {solved} solved tasks of {count}. Do not edit.
%
% known_primitives(Domain, Names): the primitives that there were.
% domain_weights(Domain, Intercept, Weights) and primitive_weights(Name, Domain, Intercept, Weights):
% logistic models, whose Weights are `Feature = Weight`.
:- module(cellogic_weights, [known_primitives/2, domain_weights/3, primitive_weights/4]).
"""


@dataclass(frozen=True)
class Lesson:
    features: Sequence[str]
    primitives: frozenset[str]  # empty if the task was not solved
    domain: str | None


def lessons_from(generated: Sequence[Task]) -> list[Lesson]:
    answers = ask_each(LIBRARY, [goal("lesson", task) for task in generated], Deadline(3600))
    lessons = []
    for task, answer in zip(generated, answers, strict=True):
        features, programs = answer.value
        wanted = [output for _, output in task.others]
        used = frozenset(name for outputs, names in programs if outputs == wanted for name in names)
        lessons.append(Lesson(features, used, task.domain))
    return lessons


def fact(name: str, arguments: str, items: Iterable[str]) -> str:
    # Lines break between items, whatever spaces an item holds.
    lines = textwrap.wrap(", ".join(item.replace(" ", "\0") for item in items), 112, break_on_hyphens=False)
    return f"{name}({arguments},\n    [ " + "\n      ".join(lines).replace("\0", " ") + " ])."


def model_fact(name: str, key: str, lessons: Sequence[Lesson], needed: Sequence[bool]) -> str:
    vectors = DictVectorizer(sparse=False)
    points = vectors.fit_transform([dict.fromkeys(lesson.features, 1) for lesson in lessons])
    model = LogisticRegression(C=INVERSE_REGULARIZATION, max_iter=1000)
    strongest = np.sort(np.argsort(-np.abs(model.fit(points, needed).coef_[0]), kind="stable")[:MOST_WEIGHTS])
    weights = zip(strongest, model.fit(points[:, strongest], needed).coef_[0], strict=True)
    pairs = (f"{vectors.feature_names_[column]} = {weight:.2f}" for column, weight in weights)
    return fact(name, f"{key}, {model.intercept_[0]:.2f}", pairs)


def weights_text(lessons: Sequence[Lesson], domain_of: Mapping[str, str]) -> str:
    solved = [lesson for lesson in lessons if lesson.primitives]
    # The learner's cuts are declared only with their parameters, so they are not listed.
    needs = [{each.domain, *(domain_of.get(name, "text") for name in each.primitives - EVERYDAY)} for each in lessons]
    domains = sorted({lesson.domain for lesson in lessons if lesson.domain} - ALWAYS_IN)
    facts = [fact("known_primitives", d, sorted(name for name in domain_of if domain_of[name] == d)) for d in domains]
    for domain in domains:
        facts.append(model_fact("domain_weights", domain, lessons, [domain in each for each in needs]))
    for name, uses in sorted(Counter(name for lesson in solved for name in lesson.primitives).items()):
        if uses >= FEWEST_USES and domain_of.get(name, "text") not in {"text", *ALWAYS_IN}:
            needed = [name in lesson.primitives for lesson in solved]
            facts.append(model_fact("primitive_weights", f"{name}, {domain_of[name]}", solved, needed))
    return "\n".join([HEADER.format(solved=len(solved), count=len(lessons)), *facts, ""])


def primitive_domains() -> dict[str, str]:
    return dict(ask(LIBRARY, Term("primitives"), Deadline(60)).value)


if __name__ == "__main__":
    text = weights_text(lessons_from(tasks(TASKS, SEED, held_out=False)), primitive_domains())
    WEIGHTS.write_text(text, encoding="utf-8")
    print(text.splitlines()[0])
