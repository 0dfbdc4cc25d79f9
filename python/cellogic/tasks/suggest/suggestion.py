"""One thing to do with a workbook."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from cellogic.core.result import Result
from cellogic.core.workbook import Data, as_workbook
from cellogic.tasks.suggest import habits, lines

_CLEAR_SCORE, _CLEAR_LEAD = 0.6, 0.2


@dataclass(frozen=True)
class Suggestion:
    verb: str
    reason: str
    score: float  # ranks the evidence, up to 1; it is not a probability
    arguments: Mapping[str, Any] = field(default_factory=dict)  # keywords for the verb, which JSON can hold
    sketch: Mapping[str, Sequence[str]] = field(default_factory=dict)  # cells by color; none where the user's will do
    situation: str = ""  # the kind of sheet and sketch, under which choices are counted

    @property
    def is_ready(self) -> bool:
        """Whether it runs on what the user showed, with no colors or examples of our own making."""
        return not self.sketch and "example" not in self.arguments

    def run(self, data: Data, **options: Any) -> Result[Any]:
        """Paint the sketch on the data, and call the verb. `options` are more keywords for it, such as `timeout`."""
        verb: Callable[..., Result[Any]] = getattr(import_module("cellogic"), self.verb)
        arguments = {**self.arguments, **options}
        if self.verb == "extract":
            return verb(lines.text_of(data, arguments.pop("table", None)), **arguments)
        book = as_workbook(data)
        for color, cells in self.sketch.items():
            book = book.paint(color, *cells)
        return verb(book, **arguments)

    def taken(self) -> None:
        """Count this choice, on this machine only, so that it ranks higher in the same situation."""
        habits.remember(self.situation, self.verb)


def clear_winner(suggestions: Sequence[Suggestion]) -> Suggestion | None:
    """The first, if it may be run without asking."""
    if not suggestions or not (best := suggestions[0]).is_ready or best.score < _CLEAR_SCORE:
        return None
    return best if all(round(best.score - other.score, 2) >= _CLEAR_LEAD for other in suggestions[1:]) else None
