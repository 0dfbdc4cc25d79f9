"""scikit-learn's extremely randomized trees. A row is scored by the trees that were not shown it."""

from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.predict.learners.base import Candidate, Examples, rounded
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.trees import GAP_RIGHT, Trees

TURNS = 4  # each row is hidden from one tree in so many

_SMALLEST_LEAF = 2  # rows: a leaf of one would put that row's value in a saved model


class Growth(NamedTuple):
    trees: int  # a multiple of TURNS
    leaves: int  # of a tree, at most
    tried: int  # features, at each split
    by_median: bool = False  # of the trees' numbers, which lessens the mean miss and not its square


class Grown(NamedTuple):
    member: Trees
    held_out: Floats
    importance: Floats  # of each column of the design


def forest(examples: Examples) -> Candidate:
    design = Design.learn(examples.points, examples.categorical)
    tried = min(design.width, max(round(design.width ** (0.6 if examples.classes else 0.9)), 4))
    member, held_out, _ = grown(design, examples.points, examples.wanted, Growth(64, 200, tried))
    return Candidate("a forest", member, held_out[: examples.tested])


def grown(design: Design, points: Floats, wanted: Floats, growth: Growth, rehearsed: Floats | None = None) -> Grown:
    """`wanted` has one column for a number. The held-out answers are for the `rehearsed` form of each row, if given."""
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    matrix = np.asfortranarray(design.matrix(points), np.float32)
    asked = matrix if rehearsed is None else design.matrix(rehearsed).astype(np.float32)
    center, is_number = wanted.mean(axis=0), wanted.shape[1] == 1
    spread = float((wanted - center).std()) or 1.0
    wanted = (wanted - center) / spread  # squared error on indicators is Gini's impurity
    random, state = np.random.default_rng(0), np.random.RandomState(0)
    answers = np.zeros((growth.trees // TURNS, *wanted.shape))
    importance, roots, parts, leaves = np.zeros(design.width), [], [], []
    split_count = leaf_count = 0
    # A forest of scikit-learn's spends most of its time on checks when the table is small.
    with config_context(skip_parameter_validation=True):
        for number in range(growth.trees):
            if number % TURNS == 0:  # so that every row is held out equally often
                folds = random.permutation(len(matrix)) % TURNS
            hidden = folds == number % TURNS
            grower = ExtraTreeRegressor(
                max_features=growth.tried,
                min_samples_leaf=_SMALLEST_LEAF,
                max_leaf_nodes=growth.leaves,
                max_depth=40,
                random_state=state,
            )
            tree = grower.fit(matrix, wanted, (~hidden).astype(float), check_input=False).tree_
            values, is_split = tree.value[:, :, 0] * spread, tree.children_left >= 0
            answers[number // TURNS, hidden] = values[tree.apply(asked[hidden])]
            importance += tree.compute_feature_importances()
            names = np.where(is_split, split_count + is_split.cumsum() - 1, -(leaf_count + (~is_split).cumsum()))
            sides = (names[side[is_split]] for side in (tree.children_left, tree.children_right))
            parts.append((tree.feature[is_split], *sides, tree.threshold[is_split]))
            roots.append(names[0])
            leaves.append(values[~is_split])
            split_count, leaf_count = split_count + is_split.sum(), leaf_count + len(leaves[-1])
    features, lefts, rights, thresholds = map(np.concatenate, zip(*parts, strict=True))
    nodes = (np.array(roots), features, lefts, rights, np.full(len(features), GAP_RIGHT), rounded(thresholds))
    shares, importance = np.vstack(leaves), importance / (importance.sum() or 1)
    if growth.by_median:
        member = Trees(design, *nodes, (), rounded(shares), center.repeat(growth.trees), "median")
        return Grown(member, np.median(answers, axis=0) + center, importance)
    offsets = center if is_number else np.zeros_like(center)
    shares = rounded((shares if is_number else (shares + center).round(4)) / growth.trees)
    return Grown(Trees(design, *nodes, (), shares, offsets, "identity"), answers.mean(axis=0) + center, importance)
