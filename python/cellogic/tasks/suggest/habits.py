"""How often each verb was chosen in each situation. The file holds counts, and nothing of any workbook."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from cellogic.cells.errors import BadInput
from cellogic.files.atomic import atomic_write

_VERSION = 1
_MOST_CHOICES = 20  # in one situation; past that the counts are halved, so that a habit can change
_MOST_WEIGHT = 0.4  # of a score; the rest is the evidence


def location() -> Path:
    return Path(os.environ.get("CELLOGIC_DATA") or user_data_path("cellogic", appauthor=False), "choices.json")


def choices(situation: str) -> Counter[str]:
    return (_read() or {}).get(situation, Counter())


def weighed(score: float, verb: str, chosen: Counter[str]) -> float:
    """The score, drawn toward the verb's share of the choices, and the more so the more of them there are.

    >>> round(weighed(0.5, "cluster", Counter(cluster=3)), 2), round(weighed(0.8, "select", Counter(cluster=3)), 2)
    (0.62, 0.61)
    """
    total = chosen.total()
    return score + _MOST_WEIGHT * (chosen[verb] - score * total) / (total + 2)


def remember(situation: str, verb: str) -> None:
    if (counts := _read()) is None:
        return
    own = counts.setdefault(situation, Counter())
    if own.total() >= _MOST_CHOICES:
        own = counts[situation] = +Counter({name: count // 2 for name, count in own.items()})
    own[verb] += 1
    with suppress(OSError, BadInput):  # a read-only home must not stop the task that was chosen
        location().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(location()) as file:
            file.write(json.dumps({"version": _VERSION, "taken": counts}, indent=1, sort_keys=True).encode())


def forget() -> None:
    location().unlink(missing_ok=True)


def _read() -> dict[str, Counter[str]] | None:
    """A damaged file counts as empty. One from a later release gives None, and is left alone."""
    try:
        stored = json.loads(location().read_bytes())
        if stored["version"] > _VERSION:
            return None
        return {key: +Counter({verb: int(n) for verb, n in own.items()}) for key, own in stored["taken"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return {}
