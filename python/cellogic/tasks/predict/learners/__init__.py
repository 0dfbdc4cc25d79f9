"""Statistical models. A fitted one is plain numbers, and predicts in numpy alone."""

from cellogic.tasks.predict.learners.blend import Blend
from cellogic.tasks.predict.learners.boosting import quick_estimator
from cellogic.tasks.predict.learners.choosing import Validated, choose

__all__ = ["Blend", "Validated", "choose", "quick_estimator"]
