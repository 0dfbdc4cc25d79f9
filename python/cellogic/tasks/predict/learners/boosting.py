"""LightGBM's boosted trees, grown for as long as they improve on held-out rows."""

from typing import Any

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Deadline
from cellogic.tasks.predict.learners.base import Candidate, Examples, rounded
from cellogic.tasks.predict.learners.smooth import linked
from cellogic.tasks.predict.learners.trees import GAP_LEFT, GAP_RIGHT, Trees

# One thread: the answer then does not depend on the machine, and threads that spin crawl on a busy one.
_FIXED = {"num_threads": 1, "verbosity": -1, "seed": 0, "deterministic": True, "force_col_wise": True}
_STEP = 10  # rounds between looks at the held-out rows
_FOLDS = 4
_CELLS_A_ROUND = 3_000_000  # beyond this, each round sees a sample of the rows
_MOST_TREES = 1500
_LARGEST = 1e300


def boosting(examples: Examples, deadline: Deadline, rival: float) -> Candidate:
    """Cross-validated where every row is tested, and else on one split. It gives up when far behind a rival's loss."""
    import lightgbm

    rows, tested, width = len(examples), examples.tested, examples.classes if examples.classes > 2 else 1
    center, spread = (0.0, 1.0) if examples.classes else (examples.truth.mean(), examples.truth.std() or 1.0)
    options = _options(rows, examples.points.shape[1], examples.classes)
    coded = np.flatnonzero(examples.categorical).tolist()
    label = (examples.truth - center) / spread
    data = lightgbm.Dataset(examples.points, label, categorical_feature=coded, params=options).construct()
    folds = [np.arange(fold, rows, _FOLDS) for fold in range(_FOLDS)] if tested == rows else [np.arange(tested)]
    shown = [np.setdiff1d(np.arange(rows), fold, assume_unique=True).tolist() for fold in folds]
    boosters = [lightgbm.Booster(options, data.subset(part)) for part in shown]
    hidden = [np.ascontiguousarray(examples.points[fold]) for fold in folds]

    def outputs(scores: Floats) -> Floats:
        if not examples.classes:
            return scores * spread + center
        return linked(np.hstack([np.zeros_like(scores), scores]) if width == 1 else scores, "softmax")

    scores, losses, best = np.zeros((tested, width)), list[float](), (0, np.zeros((0, 0)))
    for done in range(0, min(600 if rows > 5000 else 200, max(_MOST_TREES // width, _STEP)), _STEP):
        for booster, fold, points in zip(boosters, folds, hidden, strict=True):
            before = booster.current_iteration()
            for _ in range(_STEP):
                booster.update()
            if booster.current_iteration() > before:
                gain = booster.predict(points, before, _STEP, raw_score=True, num_threads=1)
                scores[fold] += np.reshape(gain, (len(fold), width))
        losses.append(examples.loss(outputs(scores)))
        if losses[-1] <= min(losses):
            best = (done + _STEP, outputs(scores))
        progress = losses[-3] - losses[-1] if len(losses) > 2 else np.inf
        if progress < 0.004 * losses[-1] or losses[-1] - 3 * progress > 1.25 * rival or deadline.passed:
            break
    rounds, held_out = best
    final = boosters[0]
    if len(folds) > 1:
        final = lightgbm.Booster(options, data)
        for _ in range(rounds):
            final.update()
    dumped = [tree["tree_structure"] for tree in final.dump_model(rounds)["tree_info"]]
    return Candidate("boosted trees", _flattened(dumped, examples.classes, float(center), float(spread)), held_out)


def quick_estimator(rows: int, classes: int, categorical: Mask) -> "QuickTrees":
    """One cheap and strong model, unfitted, for those who score many sets of columns."""
    return QuickTrees(rows, classes, categorical)


class QuickTrees:
    """A fixed number of boosted trees. Classes are codes from 0, and each has a column of chances, seen or not."""

    def __init__(self, rows: int, classes: int, categorical: Mask) -> None:
        self.classes, self.coded = classes, np.flatnonzero(categorical).tolist()
        self.options = _options(rows, len(categorical), classes) | {"learning_rate": 0.2, "max_bin": 63}

    def fit(self, points: Floats, truth: Floats) -> "QuickTrees":
        import lightgbm

        self.booster = lightgbm.train(self.options, lightgbm.Dataset(points, truth, categorical_feature=self.coded), 40)
        return self

    def predict_proba(self, points: Floats) -> Floats:
        outputs = np.asarray(self.booster.predict(points, num_threads=1), np.float64)
        return np.column_stack([1 - outputs, outputs]) if self.classes == 2 else outputs

    def predict(self, points: Floats) -> Floats:
        outputs = self.predict_proba(points)
        return outputs.argmax(axis=1).astype(float) if self.classes else outputs


def _options(rows: int, features: int, classes: int) -> dict[str, Any]:
    goal = {"objective": "multiclass", "num_class": classes} if classes > 2 else {"objective": "binary"}
    share = _CELLS_A_ROUND / (rows * max(features, 10) * (classes if classes > 2 else 1))
    least = int(np.clip(rows // 40, 3, 20))
    return {
        **_FIXED,
        **(goal if classes else {"objective": "regression"}),
        **({"bagging_fraction": max(share, min(1, 5000 / rows)), "bagging_freq": _STEP} if share < 1 else {}),
        "metric": "None",
        "learning_rate": 0.12 if classes <= 2 else 0.2,
        "num_leaves": int(np.clip(rows**0.5 / 3, 4, 63)),
        "min_data_in_leaf": least,
        "min_data_per_group": least,
        "min_data_in_bin": 1 if rows < 1000 else 3,
        "cat_smooth": min(least, 10),
        "lambda_l2": 1.0,
        "feature_fraction": 1.0 if features < 12 else 0.6,
        "feature_pre_filter": False,
        "max_bin": 63 if rows < 2000 else 255,
    }


def _flattened(trees: list[dict[str, Any]], classes: int, center: float, spread: float) -> Trees:
    splits: list[list[Any]] = []
    leaves: list[float] = []
    sets: dict[tuple[int, ...], int] = {}

    def name(node: dict[str, Any]) -> int:
        if "split_feature" not in node:
            leaves.append(node["leaf_value"] * spread)
            return -len(leaves)
        if node["decision_type"] == "==":
            rule, threshold = sets.setdefault(tuple(map(int, str(node["threshold"]).split("||"))), len(sets)), 0.0
        else:
            threshold = min(max(node["threshold"], -_LARGEST), _LARGEST)
            # Where it saw no gap, LightGBM reads one as zero.
            goes_left = node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
            rule = GAP_LEFT if goes_left else GAP_RIGHT
        number = len(splits)
        splits.append([node["split_feature"], rule, threshold])
        splits[number] += [name(node["left_child"]), name(node["right_child"])]
        return number

    roots = np.array([name(tree) for tree in trees], np.int64)
    table = np.array(splits, float).reshape(-1, 5).T
    features, rules, lefts, rights = table[[0, 1, 3, 4]].astype(np.int64)
    values = rounded(np.array(leaves))[:, None]
    values = np.hstack([np.zeros_like(values), values]) if classes == 2 else values
    offsets, link = (np.zeros(classes), "softmax") if classes else (np.array([center]), "identity")
    return Trees(None, roots, features, lefts, rights, rules, table[2], tuple(sets), values, offsets, link)
