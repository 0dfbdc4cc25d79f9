"""What `learn` returns."""

from dataclasses import dataclass
from os import PathLike
from typing import Literal, Self

from cellogic.engines import Term


@dataclass(frozen=True)
class Coverage:
    """What the final program proves of one target's examples, found by running it."""

    target: str
    positives: int
    negatives: int
    uncovered: tuple[str, ...]
    wrongly_covered: tuple[str, ...]


@dataclass(frozen=True)
class Program:
    """Plain clauses that run beside bk.pl. `coverage` is empty while the search goes on, or if it had to be killed."""

    prolog: str
    size: int  # literals, heads included
    coverage: tuple[Coverage, ...]
    notes: tuple[str, ...]
    status: Literal["finished", "cut short"]
    _english: str

    @classmethod
    def from_answer(cls, answer: Term, *, cut_short: bool) -> Self:
        source, english, size, targets, notes, out_of_time = answer.args
        coverage = tuple(
            Coverage(str(name), positives, negatives, tuple(map(str, missed)), tuple(map(str, wrong)))
            for name, positives, negatives, missed, wrong in (target.args for target in targets)
        )
        status: Literal["finished", "cut short"] = "cut short" if cut_short or out_of_time else "finished"
        return cls(str(source), size, coverage, tuple(map(str, notes)), status, str(english))

    @property
    def fits(self) -> bool:
        """Whether it proves every positive example and no negative one."""
        return bool(self.coverage) and not any(one.uncovered or one.wrongly_covered for one in self.coverage)

    def explain(self) -> str:
        return "\n".join([self._english, *self.notes])

    def save(self, path: str | PathLike[str]) -> None:
        """As Prolog source, to consult beside bk.pl. It is code, so `cl.load` does not open it."""
        from cellogic.files.atomic import atomic_write

        with atomic_write(path) as file:
            file.write("\n".join([self.prolog, *(f"% {note}" for note in self.notes), ""]).encode())

    def __repr__(self) -> str:
        return f"<learned program of {self.size} literals, {self.status}>"
