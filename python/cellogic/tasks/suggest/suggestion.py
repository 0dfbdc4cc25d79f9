"""One thing to do with a workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from cellogic.core.result import Result
from cellogic.core.workbook import Data, as_workbook
from cellogic.tasks.suggest import habits


@dataclass(frozen=True)
class Suggestion:
    verb: str
    reason: str
    score: float  # from 0 to 1
    arguments: Mapping[str, Any] = field(default_factory=dict)  # keywords for the verb, which JSON can hold
    sketch: Mapping[str, Sequence[str]] = field(default_factory=dict)  # cells by color, where the user's are not enough
    situation: str = "plain"  # the kind of sketch on the sheet, under which choices are counted

    def run(self, data: Data, **options: Any) -> Result[Any]:
        """Paint the sketch on the data, and call the verb. `options` are more keywords for it, such as `timeout`."""
        book = as_workbook(data)
        for color, cells in self.sketch.items():
            book = book.paint(color, *cells)
        verb = getattr(import_module("cellogic"), self.verb)
        result: Result[Any] = verb(book, **{**self.arguments, **options})
        return result

    def taken(self) -> None:
        """Count this choice, on this machine only, so that it ranks higher for such a sketch."""
        habits.remember(self.situation, self.verb)
