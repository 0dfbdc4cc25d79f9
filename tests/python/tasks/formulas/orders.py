"""A table with two formulas, for the tests of `formulas` and `check`."""

import numpy as np
import pandas as pd


def some_orders(rows, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"units": random.integers(2, 90, rows), "price": random.integers(100, 9000, rows) / 100})
    frame["amount"] = (frame.units * frame.price).round(2)
    frame["freight"] = random.integers(100, 5000, rows) / 100
    return frame.assign(total=(frame.amount + frame.freight).round(2))
