"""From one selection to trees of several sizes."""

from collections.abc import Mapping, Sequence

from cellogic.tasks.augment.paths import Feature, Join


def within(features: Sequence[Feature], weights: Mapping[Feature, float], most_joins: int | None) -> list[Feature]:
    """The features of the best subtree with at most so many joins, grown by the most weight for each new join."""
    if most_joins is None:
        return list(features)
    worth: dict[Join, float] = {}
    for feature in features:
        if feature.join:
            worth[feature.join] = worth.get(feature.join, 0.0) + weights.get(feature, 0.0)
    tree: set[Join] = set()
    while True:
        paths = ([step for step in join.path if step not in tree] for join in worth)
        if not (fitting := [new for new in paths if 0 < len(new) <= most_joins - len(tree)]):
            return [feature for feature in features if feature.join in tree]
        tree.update(max(fitting, key=lambda new: sum(worth.get(step, 0.0) for step in new) / len(new)))


def sizes(features: Sequence[Feature], weights: Mapping[Feature, float], joins: int, top: int) -> list[int | None]:
    """Limits on the joins that give up to `top` different trees: the whole one, and smaller ones evenly spread."""
    limits: dict[tuple[Feature, ...], int | None] = {(): 0}
    for limit in range(1, joins):
        limits.setdefault(tuple(within(features, weights, limit)), limit)
    smaller = list(limits.values())[:0:-1]
    count = min(top - 1, len(smaller))
    return [None, *(smaller[(number + 1) * (len(smaller) + 1) // (count + 1) - 1] for number in range(count))]
