"""A tidy table, messed up by up to five inverse operators, comes back from two colored rows."""

import random
from dataclasses import dataclass, field

import pytest
from openpyxl.utils import get_column_letter

import cellogic as cl

REGIONS = ["North", "South", "East", "West", "Coast", "Inland"]
CITIES = ["Ghent", "Lyon", "Porto", "Turin", "Leeds", "Bergen", "Graz", "Split", "Cork", "Basel", "Malmo", "Brno"]
PERIODS = [["Jan", "Feb", "Mar", "Apr", "May"], ["2019", "2020", "2021", "2022"], ["Q1", "Q2", "Q3", "Q4"]]


@dataclass(eq=False)
class Cell:
    """`feeds` has the tidy rows that read their value here."""

    text: str
    feeds: set[int] = field(default_factory=set)


@dataclass
class Sheet:
    header: list
    rows: list
    labels: int  # how many columns on the left hold labels
    above: list = field(default_factory=list)
    headed: bool = True

    def grid(self):
        rows = [*self.above, *[self.header] * self.headed, *self.rows]
        return [row + [None] * (len(self.header) - len(row)) for row in rows]


def tidy_table(rng):
    periods = rng.choice(PERIODS)[: rng.randint(3, 5)]
    cities = iter(rng.sample(CITIES, len(CITIES)))
    decimals = rng.choice([0, 0, 2])
    rows = [
        [region, city, period, f"{rng.uniform(20, 900):.{decimals}f}"]
        for region in rng.sample(REGIONS, rng.randint(2, 4))
        for city in [next(cities) for _ in range(rng.randint(2, 3))]
        for period in periods
    ]
    return ["Region", "City", "Period", "Sales"], rows


def merged(cells):
    cells = list(cells)
    return Cell(cells[0].text, set().union(*(cell.feeds for cell in cells)))


def runs(rows, column):
    groups = {}
    for row in rows:
        groups.setdefault(row[column].text, []).append(row)
    return list(groups.values())


def widen(sheet, rng):
    periods = [merged(row[2] for row in group) for group in runs(sheet.rows, 2)]
    sheet.header = [*sheet.header[:2], *periods]
    sheet.rows = [
        [merged(row[0] for row in group), merged(row[1] for row in group), *(row[3] for row in group)]
        for group in runs(sheet.rows, 1)
    ]
    sheet.labels = 2


def total_of(cells):
    return Cell(f"{sum(float(cell.text) for cell in cells):.2f}".removesuffix(".00"))


def add_totals(sheet, rng):
    def total(label, rows):
        return [*label, *[None] * (sheet.labels - 2), *map(total_of, list(zip(*rows, strict=True))[sheet.labels :])]

    word = rng.choice(["Total", "Summe", "All"])
    grand = total([Cell(word), None], sheet.rows)
    if rng.random() < 0.6:
        groups = runs(sheet.rows, 0)
        sheet.rows = [row for group in groups for row in [*group, total([Cell(group[0][0].text), Cell(word)], group)]]
    sheet.rows.append(grand)


def add_total_column(sheet, rng):
    if sheet.labels == 2:
        sheet.header.append(Cell(rng.choice(["Total", "Year", "Together"])))
        for row in sheet.rows:
            row.append(total_of(row[2:]))


def blank_repeats(sheet, rng):
    for column in range(rng.randint(1, sheet.labels - 1)):
        kept = None
        for row in sheet.rows:
            if kept and row[column] and row[column].text == kept.text:
                kept.feeds |= row[column].feeds
                row[column] = None
            else:
                kept = row[column]


def add_subtitles(sheet, rng):
    own_column, rows, title = rng.random() < 0.5, [], None
    for first, *rest in sheet.rows:
        if rest[0] is None and first is not None and not first.feeds:  # the grand total
            rows.append([first, *rest] if own_column else [first, *rest[1:]])
            continue
        if first and (title is None or first.text != title.text):
            title = Cell(first.text)
            rows.append([title])
        title.feeds |= first.feeds if first else set()
        rows.append([None, *rest] if own_column else rest)
    sheet.rows = rows
    if not own_column:
        sheet.header = sheet.header[1:]


def repeat_header(sheet, rng):
    page = rng.randint(5, 12)
    for place in reversed(range(page, len(sheet.rows), page)):
        sheet.rows.insert(place, [cell and Cell(cell.text) for cell in sheet.header])


def add_empty_rows(sheet, rng):
    for _ in range(rng.randint(1, 3)):
        sheet.rows.insert(rng.randint(1, len(sheet.rows) - 1), [])


def add_title(sheet, rng):
    sheet.above = [[Cell("Ice cream sales by city")], *[[Cell("In thousands")]] * rng.randint(0, 1)]
    sheet.above += [[]] * rng.randint(0, 1)


def add_notes(sheet, rng):
    sheet.rows += [*[[]] * rng.randint(0, 1), [Cell("Source: the shops' own books")]]


def transpose(sheet, rng):
    sheet.header, *sheet.rows = map(list, zip(*sheet.grid(), strict=True))


def stack_pairs(sheet, rng):
    sheet.rows = [[Cell(name.text), cell] for row in sheet.rows for name, cell in zip(sheet.header, row, strict=True)]
    sheet.header, sheet.headed = [None, None], False


# In the order in which they can be applied.
INVERSES = [
    widen,
    add_total_column,
    add_totals,
    blank_repeats,
    add_subtitles,
    stack_pairs,
    transpose,
    repeat_header,
    add_empty_rows,
    add_title,
    add_notes,
]
CLASHES = {
    stack_pairs: {
        widen,
        add_total_column,
        add_totals,
        blank_repeats,
        add_subtitles,
        transpose,
        repeat_header,
        add_empty_rows,
    },
    transpose: {add_subtitles},
}


def messed_up(seed):
    rng = random.Random(seed)
    header, tidy = tidy_table(rng)
    rows = [[Cell(text, {index}) for text in row] for index, row in enumerate(tidy)]
    sheet = Sheet([Cell(name) for name in header], rows, labels=3)
    chosen = rng.sample(INVERSES, rng.randint(1, 5))
    steps = [step for step in INVERSES if step in chosen and not CLASHES.get(step, set()) & set(chosen)]
    for step in steps:
        step(sheet, rng)
    grid = sheet.grid()
    book = cl.Workbook({"raw": [[cell and cell.text for cell in row] for row in grid]})
    colored = set()
    for color, index in zip(["blue", "red"], rng.sample(range(len(tidy)), 2), strict=True):
        places = {
            f"raw!{get_column_letter(c)}{r}"
            for r, row in enumerate(grid, 1)
            for c, cell in enumerate(row, 1)
            if cell and index in cell.feeds
        }
        book = book.paint(color, *sorted(places - colored))  # a shared cell carries one color
        colored |= places
    return book, tidy, [step.__name__ for step in steps]


def content(rows):
    def plain(value):
        try:
            return f"{float(value):.2f}"
        except (TypeError, ValueError):
            return str(value)

    return sorted(sorted(map(plain, row)) for row in rows)


@pytest.mark.parametrize("seed", range(25))
def test_two_colored_rows_bring_the_tidy_table_back(seed):
    book, tidy, steps = messed_up(seed)
    assert content(cl.wrangle(book).frame.to_numpy(object)) == content(tidy), steps
