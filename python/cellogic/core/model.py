"""What every learned model can do, and the file in which it is saved."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path as FilePath
from typing import Any, ClassVar, Self

from cellogic.cells.errors import BadInput
from cellogic.core import display
from cellogic.core.grammar import Grammar
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Result
from cellogic.core.workbook import Data, Path
from cellogic.engines import Term, read_terms
from cellogic.files.atomic import atomic_write

DEFAULT_TIMEOUT = 60.0
FORMAT_VERSION = 1
_LARGEST_FILE = 64 * 2**20


class Model(ABC):
    """A learned program. It is saved as ground terms, which are checked against `grammar` and never run."""

    verb: ClassVar[str]
    grammar: ClassVar[Grammar]
    on_dask: ClassVar[Callable[..., Any]]  # set by `cellogic.tasks`, where every model lives

    def __init_subclass__(cls) -> None:
        """A model's `apply` is written for data in memory. On a Dask DataFrame it is run partition by partition."""
        if in_memory := vars(cls).get("apply"):

            @wraps(in_memory)
            def apply(self: Model, data: object, **options: Any) -> Any:
                if not any(map(is_dask_frame, data.values() if isinstance(data, Mapping) else [data])):
                    return in_memory(self, data, **options)
                return Model.on_dask(self, data, **options)

            cls.apply = apply  # type: ignore[method-assign]

    @property
    @abstractmethod
    def prolog(self) -> str:
        """The program, as clauses that run beside library(cellogic)."""

    @abstractmethod
    def explain(self) -> str:
        """The program in plain English."""

    @abstractmethod
    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Result[Self]:
        """Run the program on other data, whose columns are found by name."""

    def reach(self) -> Reach:
        """What it reads for one row. Raises NeedsWholeTable where no part of a table can be answered by itself."""
        raise NeedsWholeTable("it reads the whole table at once.")

    @abstractmethod
    def terms(self) -> Sequence[Term]:
        """All that the model is, as statements of its grammar."""

    @classmethod
    @abstractmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        """The model of statements that fit the grammar. Raises BadInput where they do not fit each other."""

    def save(self, path: Path) -> None:
        comments = [f"% {line}".rstrip() for line in self.explain().splitlines()]
        statements = [f"{term}." for term in (Term("cellogic_model", self.verb, FORMAT_VERSION), *self.terms())]
        with atomic_write(path) as file:
            file.write("\n".join([*comments, "", *statements, ""]).encode())

    def __repr__(self) -> str:
        return f"<{self.verb} model: {self.explain()}>"

    def _repr_html_(self) -> str:
        return display.model_html(self)


def with_encoding(source: str) -> str:
    """Prolog source that reads the same in every locale."""
    return source if source.isascii() else f":- encoding(utf8).\n\n{source}"


def is_dask_frame(data: object) -> bool:
    """Whoever has one has imported Dask already."""
    return isinstance(data, getattr(sys.modules.get("dask.dataframe"), "DataFrame", ()))


def read_model_file(path: Path) -> tuple[str, list[object]]:
    """The verb of a saved model, and its other statements, which are not checked yet."""
    try:
        if FilePath(path).stat().st_size > _LARGEST_FILE:
            raise BadInput(f"it is over {_LARGEST_FILE >> 20} MB.")
        first, *statements = read_terms(FilePath(path).read_text(encoding="utf-8-sig")) or [None]
    except OSError as error:
        raise BadInput(f"Cannot read the model {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not a cellogic model: it is not UTF-8 text.") from None
    except BadInput as error:
        raise BadInput(f"{path} is not a cellogic model: {error}") from None
    match first:
        case Term(name="cellogic_model", args=(str(verb), int(version))) if 1 <= version <= FORMAT_VERSION:
            return verb, statements
        case Term(name="cellogic_model", args=(str(), int(version))):
            raise BadInput(f"{path} has model format {version}, and this cellogic reads {FORMAT_VERSION}. Upgrade it.")
    raise BadInput(f"{path} is not a cellogic model: it does not begin with cellogic_model(Verb, Version).")
