"""A figure under a table that is the sum of the products of two of its columns, or their weighted average."""

from collections.abc import Iterator

import numpy as np

from cellogic.engines import Term
from cellogic.tasks.formulas.search import Proposal, Search

_MOST_COLUMNS = 40


def sum_products(search: Search) -> Iterator[Proposal]:
    """One matrix product gives the figure for every pair of columns."""
    feet = [target for target in search.targets if len(target.band.places) == 1 and not search.fits.get(target)]
    for band in search.bands if feet else ():
        below = [f for f in feet if f.band.table is band.table and f.band.places.start >= band.places.stop]
        if band.by_row or len(band.records) < 3 or not below:
            continue
        columns = [v for v in band.vectors if v in search.inputs and v.cells.is_number.sum() > 2][:_MOST_COLUMNS]
        numbers = np.nan_to_num([column.cells.numbers for column in columns]).reshape(len(columns), len(band.places))
        products = numbers @ numbers.T
        np.fill_diagonal(products, np.nan)
        for foot in below:
            figure = foot.cells.numbers[0]
            for is_average, wanted in enumerate((figure, figure * numbers.sum(1))):
                for one, other in np.argwhere(np.isclose(products, wanted, rtol=1e-11, atol=0))[:2]:
                    values, weights = Term("whole", columns[one]), Term("whole", columns[other])
                    total = Term("column_products", values, weights)
                    if is_average or one < other:
                        yield Proposal(foot, Term("divide", total, Term("sum", weights)) if is_average else total)
