"""One package per verb: sketch -> problem -> model -> cells."""

from typing import Any

from cellogic.core.model import Model


def _on_dask(model: Model, data: object, **options: Any) -> Any:
    from cellogic.tasks.parts.dask_frames import apply_to_dask  # Dask is an extra

    return apply_to_dask(model, data, **options)


Model.on_dask = _on_dask
