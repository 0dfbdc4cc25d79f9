"""scikit-learn's extremely randomized trees. A row is scored by the trees that were not shown it."""

import numpy as np

from cellogic.tasks.predict.learners.base import Candidate, Examples, rounded
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.trees import GAP_RIGHT, Trees

_TREES = 64
_MOST_LEAVES = 200
_SHOWN = 0.75


def forest(examples: Examples) -> Candidate:
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    design = Design.learn(examples.points, examples.categorical)
    matrix, rows = np.asfortranarray(design.matrix(examples.points), np.float32), len(examples)
    center = examples.wanted.mean(axis=0)
    spread = float((examples.wanted - center).std()) or 1.0
    wanted = (examples.wanted - center) / spread  # squared error on indicators is Gini's impurity
    tried = min(design.width, max(round(design.width ** (0.6 if examples.classes else 0.9)), 4))
    random, state = np.random.default_rng(0), np.random.RandomState(0)
    turns = round(1 / (1 - _SHOWN))
    held_out, roots, parts, leaves = np.zeros_like(wanted), [], [], []
    split_count = leaf_count = 0
    with config_context(skip_parameter_validation=True):
        for number in range(_TREES):
            if number % turns == 0:  # so that every row is held out equally often
                folds = random.permutation(rows) % turns
            hidden = folds == number % turns
            grower = ExtraTreeRegressor(
                max_features=tried, min_samples_split=3, max_leaf_nodes=_MOST_LEAVES, max_depth=40, random_state=state
            )
            tree = grower.fit(matrix, wanted, (~hidden).astype(float), check_input=False).tree_
            values, is_split = tree.value[:, :, 0] * spread, tree.children_left >= 0
            held_out[hidden] += values[tree.apply(matrix[hidden])] * turns / _TREES
            names = np.where(is_split, split_count + is_split.cumsum() - 1, -(leaf_count + (~is_split).cumsum()))
            sides = (names[side[is_split]] for side in (tree.children_left, tree.children_right))
            parts.append((tree.feature[is_split], *sides, tree.threshold[is_split]))
            roots.append(names[0])
            leaves.append(values[~is_split])
            split_count, leaf_count = split_count + is_split.sum(), leaf_count + len(leaves[-1])
    features, lefts, rights, thresholds = map(np.concatenate, zip(*parts, strict=True))
    shares = np.vstack(leaves)
    offsets = np.zeros_like(center) if examples.classes else center
    shares = rounded(((shares + center).round(4) if examples.classes else shares) / _TREES)
    nodes = (np.array(roots), features, lefts, rights, np.full(len(features), GAP_RIGHT), rounded(thresholds))
    member = Trees(design, *nodes, (), shares, offsets, "identity")
    return Candidate("a forest", member, (held_out + center)[: examples.tested])
