"""A summer's raw sales sheet, and what its owner colors on the way from there to next month's profit."""

from cellogic import Workbook

# The tubs of June, July and August. August is not in yet for some.
_SALES: dict[str, list[tuple[str, int, int, int | None]]] = {
    "Florence": [("Vanilla", 612, 701, 688), ("Lemon", 548, 664, 571), ("Pistachio", 587, 648, None)],
    "Oslo": [("Vanilla", 214, 263, 219), ("Lemon", 131, 187, None), ("Pistachio", 176, 209, 191)],
    "Naples": [("Vanilla", 693, 755, 752), ("Lemon", 721, 812, 790), ("Pistachio", 534, 619, 579)],
    "Bergen": [("Vanilla", 168, 224, 181), ("Lemon", 109, 142, 123), ("Pistachio", 153, 178, 168)],
    "Seville": [("Vanilla", 659, 738, None), ("Lemon", 705, 769, 733), ("Pistachio", 566, 627, 621)],
    "Turku": [("Vanilla", 197, 251, 227), ("Lemon", 124, 173, 152), ("Pistachio", 142, 196, 158)],
}
_BREAK_EVEN = 1000  # tubs


def raw_sales() -> Workbook:
    """A report for people to read, with a title, a note, and each city named once. Two sales are colored."""
    rows: list[list[object]] = [["Tubs sold, summer 2026"], []]
    rows.append(["City", "Flavor", "June", "July", "August", "Total", "Profit"])
    for city, sales in _SALES.items():
        for number, (flavor, june, july, august) in enumerate(sales):
            total = june + july + (august or 0)
            rest = [august, total, "yes" if total > _BREAK_EVEN else "no"] if august else ["", "", ""]
            rows.append(["" if number else city, flavor, june, july, *rest])
    book = Workbook({"report": [*rows, [], ["Three shops have not reported August yet."]]})
    return book.paint("blue", "A4:G4").paint("orange", "A7", "B9:G9")


def color_cities(book: Workbook) -> Workbook:
    """In the tidy table, Florence is one kind of city and Oslo another."""
    return book.paint("yellow", "tidy!A2:A4").paint("purple", "tidy!A5:A7")
