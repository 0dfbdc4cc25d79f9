"""`extract` from three examples, beside the regular expression that a person would write for each document."""

import random
import re
import time
from collections.abc import Callable
from typing import Any

import cellogic as cl

SEED = 11
NAMES = ["Ann Lee", "Bo Chen", "Jean-Luc Roy", "Omar al Farsi", "Zoë Brandt", "Sam O'Neil", "Li Wu"]
CITIES = ["Oslo", "San Jose", "Lima", "St. Louis", "Rio de Janeiro", "Pune"]
MESSAGES = ["disk full", "retry 3 of 5", "user bob: no access", "cache (cold) rebuilt", "done"]

Record = tuple[str, list[str] | None]  # a stretch of the text, and the row that it should give
Kind = Callable[[random.Random], Record]


def errors_in_a_log(chance: random.Random) -> Record:
    clock = ":".join(f"{chance.randrange(top):02}" for top in (24, 60, 60))
    level, message = chance.choice(["INFO", "INFO", "WARN", "ERROR"]), chance.choice(MESSAGES)
    return f"2024-03-01 {clock} {level} {message}", [clock, message] if level == "ERROR" else None


def cards(chance: random.Random) -> Record:
    name, city = chance.choice(NAMES), chance.choice(CITIES)
    note = f"Note: {chance.choice(MESSAGES)}\n" * (chance.random() < 0.3)
    return f"Name: {name}\n{note}City: {city}\n", [name, city]


def links(chance: random.Random) -> Record:
    name, page = chance.choice(NAMES), f"/people/{chance.randrange(10**5)}"
    return f'<li><a href="{page}">{name}</a>, {chance.choice(CITIES)}</li>', [page, name]


def columns(chance: random.Random) -> Record:
    name, amount = chance.choice(NAMES), f"{chance.uniform(0, 10 ** chance.randint(1, 5)):,.2f}"
    return f"{chance.randrange(10**6):06}  {name:<18}{amount:>12}", [name, amount]


BY_HAND: dict[Kind, str] = {
    errors_in_a_log: r"^\S+ (\S+) ERROR (.*)",
    cards: r"^Name: (.*)\n(?:Note: .*\n)?City: (.*)",
    links: r'href="([^"]*)">([^<]*)<',
    columns: r"^\d+  (.*?) {2,}(\S+)$",
}


def document(kind: Kind, size: int) -> tuple[str, list[list[str]]]:
    """About `size` characters, and their records."""
    chance, parts, rows = random.Random(SEED), [], []
    while size > 0:
        part, row = kind(chance)
        parts.append(part)
        rows += [row] if row else []
        size -= len(part) + 1
    return "\n".join(parts), rows


def measured(kind: Kind, size: int) -> dict[str, Any]:
    text, wanted = document(kind, size)
    start = time.perf_counter()
    matches = re.findall(BY_HAND[kind], text, re.MULTILINE)
    by_hand = time.perf_counter()
    result = cl.extract(text, wanted[:3], timeout=600)
    end = time.perf_counter()

    def right(rows: list[list[str]]) -> float:
        return sum(map(list.__eq__, rows, wanted)) / max(len(rows), len(wanted))

    return {
        "document": kind.__name__,
        "MB": len(text) / 1e6,
        "records": len(wanted),
        "cellogic right": right(result.frame.to_numpy().tolist()),
        "regex right": right(list(map(list, matches))),
        "cellogic (s)": end - by_hand,
        "regex (s)": by_hand - start,
    }


def run(quick: bool) -> list[dict[str, Any]]:
    measured(cards, 500)  # starts Prolog
    sizes = [10**5] if quick else [10**6, 10**7, 10**8]
    return [measured(kind, 5_000) for kind in BY_HAND] + [measured(errors_in_a_log, size) for size in sizes]
