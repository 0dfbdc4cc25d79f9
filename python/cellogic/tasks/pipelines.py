"""`transform` and `augment` as steps of a scikit-learn Pipeline. `fit` learns, and `transform` only replays."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from cellogic.cells.errors import BadInput
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.workbook import Path, Workbook, as_workbook
from cellogic.tasks.augment.model import Augmentation
from cellogic.tasks.transform.model import Transformation

Tables = Mapping[str, pd.DataFrame] | Workbook | Path

_TARGET = "cellogic target"


class _Step(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives X back with the model's columns, in the same order of rows and with the same index."""

    model_: Model
    timeout: float

    def _learn(self, frame: pd.DataFrame, y: Any) -> tuple[Model, list[str]]:
        """The model, and the columns that it makes."""
        raise NotImplementedError

    def _replay(self, frame: pd.DataFrame) -> pd.DataFrame:
        raise NotImplementedError

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.model_, self.columns_ = self._learn(_checked(X), y)
        self.feature_names_in_, self.n_features_in_ = X.columns.to_numpy(object), len(X.columns)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        if missing := [name for name in self.feature_names_in_ if name not in _checked(X).columns]:
            raise BadInput(f"X has no column {missing[0]!r}, which it had in fit.")
        given = X[list(self.feature_names_in_)]
        made = self._replay(given)
        columns = {name: values.array for name, values in given.items()}
        return pd.DataFrame(columns | {name: _for_estimators(made[name]) for name in self.columns_}, index=X.index)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        if input_features is not None and list(input_features) != list(self.feature_names_in_):
            raise ValueError("input_features is not equal to feature_names_in_.")
        return np.array(list(dict.fromkeys([*self.feature_names_in_, *self.columns_])), dtype=object)


class TransformStep(_Step):
    """Adds or fills a text column.

    Give `examples`, a small table of inputs with their answers in the column `target`. Or give `model`, one that
    `transform` learned or the path of its file. With neither, `fit` learns from the filled cells of `target` in X.
    `tables` are those that the rule looks values up in.
    """

    def __init__(
        self,
        target: str | None = None,
        *,
        examples: pd.DataFrame | None = None,
        inputs: Sequence[str] | None = None,
        model: Transformation | Path | None = None,
        tables: Tables | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.target, self.examples, self.inputs, self.model = target, examples, inputs, model
        self.tables, self.timeout = tables, timeout

    def _learn(self, frame: pd.DataFrame, y: Any) -> tuple[Model, list[str]]:
        from cellogic.tasks.transform.task import transform

        if self.model is not None:
            model = _given(self.model, Transformation)
        else:
            if self.examples is not None:
                frame = self._under_examples(frame, _checked(self.examples, "examples"))
            book, name = _beside(frame, self.tables, "data")
            model = transform(book, self.target, inputs=self.inputs, table=name, timeout=self.timeout).model
        assert isinstance(model, Transformation)
        return model, [rule.target for rule in model.rules]

    def _under_examples(self, frame: pd.DataFrame, examples: pd.DataFrame) -> pd.DataFrame:
        """The rows of X show the learner what else the program must cope with."""
        shared = [name for name in examples.columns if name in frame.columns and name != self.target]
        if not shared or len(shared) == len(examples.columns):
            raise BadInput("examples needs a column of X to work from, and a column of answers.")
        return pd.concat([examples, frame[shared]], ignore_index=True)

    def _replay(self, frame: pd.DataFrame) -> pd.DataFrame:
        book, name = _beside(frame, self.tables, "data")
        return self.model_.apply(book, table=name, timeout=self.timeout).frame


class AugmentStep(_Step):
    """Adds those columns of `tables` that help to predict y. `fit` sees the rows of X that it is given, and no others.

    `base` is what X is called, which helps to find keys that are named after it. If `tables` has a table of that name,
    it is left out, since it holds the answers. `model` is one that `augment` learned or the path of its file, to use
    as it is. `options` are more keywords for `augment`, such as `max_columns`.
    """

    def __init__(
        self,
        tables: Tables | None = None,
        *,
        base: str | None = None,
        barred: Sequence[str] = (),
        model: Augmentation | Path | None = None,
        options: Mapping[str, Any] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.tables, self.base, self.barred, self.model = tables, base, barred, model
        self.options, self.timeout = options, timeout

    def _learn(self, frame: pd.DataFrame, y: Any) -> tuple[Model, list[str]]:
        from cellogic.tasks.augment.task import augment

        if self.model is not None:
            model = _given(self.model, Augmentation)
        else:
            if y is None or np.size(y) != len(frame):
                raise BadInput("AugmentStep needs y, with one value for each row of X, to choose its columns by.")
            book, name = _beside(frame.assign(**{_TARGET: np.ravel(y)}), self.tables, self.base or "data", self.base)
            barred = [*([self.barred] if isinstance(self.barred, str) else self.barred), *_giveaways(book, name, y)]
            model = augment(book, name, _TARGET, barred=barred, timeout=self.timeout, **(self.options or {})).model
        assert isinstance(model, Augmentation)
        # Only what the model reads is kept, so that a pickled pipeline needs no file.
        book, _ = _beside(frame, self.tables, model.base.name, self.base)
        self.tables_ = {name: book.tables[name].frame for name in model.sources if name in book.tables}
        return model, [feature.name for feature in model.features]

    def _replay(self, frame: pd.DataFrame) -> pd.DataFrame:
        assert isinstance(self.model_, Augmentation)
        name = self.model_.base.name
        return self.model_.apply(Workbook({**self.tables_, name: frame}), table=name, timeout=self.timeout).frame


def _giveaways(book: Workbook, base: str, y: Any) -> list[str]:
    """A table with y and every column of X is where they came from, and holds the answers of the test rows too."""
    own = {column.name for column in book.tables[base].columns} - {_TARGET} | {getattr(y, "name", None)}
    return [name for name, table in book.tables.items() if own <= {column.name for column in table.columns}]


def _checked(frame: object, name: str = "X") -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise BadInput(
            f"{name} must be a DataFrame, since columns are found by name. "
            'After another step, call set_output(transform="pandas") on the pipeline.'
        )
    if not frame.columns.is_unique or not all(isinstance(column, str) for column in frame.columns):
        raise BadInput(f"The columns of {name} need names that are text, and all different.")
    return frame


def _given(model: Model | Path, kind: type[Model]) -> Model:
    from cellogic.tasks.loading import load

    found = model if isinstance(model, Model) else load(model)
    if not isinstance(found, kind):
        raise BadInput(f"This step takes a model of {kind.verb}, not one of {found.verb}.")
    return found


def _beside(frame: pd.DataFrame, tables: Tables | None, name: str, without: str | None = None) -> tuple[Workbook, str]:
    """A workbook of the frame and the other tables, and the frame's name in it."""
    lake = Workbook(tables) if isinstance(tables, Mapping | None) else as_workbook(tables)
    others = {title: table.frame for title, table in lake.tables.items() if title != without}
    while name in others:
        name += "_"
    return Workbook({name: frame, **others}), name


def _for_estimators(values: "pd.Series[Any]") -> Any:
    """Numbers with gaps as floats with NaN, and text with NaN, which is what imputers and encoders expect."""
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(float, na_value=np.nan)
    return values.array if values.dtype.kind in "mM" else values.to_numpy(object, na_value=np.nan)
