"""A season of an invented ice-cream business."""

import pandas as pd

from cellogic import Workbook

_PROVIDERS = [
    ("Alpine Dairy", "Austria", "organic"),
    ("Brina", "Italy", "standard"),
    ("Casa Neve", "Italy", "organic"),
    ("Polar Foods", "Austria", "standard"),
    ("Tre Mucche", "Slovenia", "organic"),
    ("Zima", "Slovenia", "standard"),
]
_SALES = [
    ("Pistachio", "Florence", 140, "Casa Neve"),
    ("Pistachio", "Rome", 95, "Brina"),
    ("Lemon", "Rome", 60, "Alpine Dairy"),
    ("Vanilla", "Florence", 180, "Polar Foods"),
    ("Hazelnut", "Milan", 75, "Casa Neve"),
    ("Vanilla", "Milan", 210, "Tre Mucche"),
    ("Lemon", "Milan", 70, "Zima"),
    ("Chocolate", "Florence", 160, "Alpine Dairy"),
    ("Chocolate", "Naples", 120, "Brina"),
    ("Lemon", "Naples", 230, "Casa Neve"),
    ("Hazelnut", "Rome", 85, "Polar Foods"),
    ("Pistachio", "Naples", 110, "Tre Mucche"),
    ("Vanilla", "Rome", 150, "Zima"),
    ("Hazelnut", "Florence", 45, "Brina"),
    ("Vanilla", "Naples", 95, "Alpine Dairy"),
    ("Chocolate", "Milan", 140, "Polar Foods"),
    ("Chocolate", "Rome", 55, "Tre Mucche"),
    ("Lemon", "Florence", 125, "Zima"),
]
_ORDERS = [
    ("Dr. Marta Rossi", "2026-06-23", "ROSSI (23 June)"),
    ("Jonas Huber", "2026-06-14", None),
    ("Nina Kovac", "17/07/2026", None),
    ("Luca Bianchi Jr.", "Jul 19, 2026", None),
    ("Ana Novak", "pending", None),
    ("Eva Gruber", "2026-08-21", None),
]
_SEASON: list[list[object]] = [
    ["Tubs sold, summer 2026"],
    [],
    ["City", "Flavor", "June", "July", "August"],
    ["Florence", "Pistachio", 140, 185, 170],
    ["", "Vanilla", 180, 205, 215],
    ["", "Lemon", 125, "", 160],
    ["Rome", "Pistachio", 95, 130, 115],
    ["", "Hazelnut", 85, 90, 105],
    ["Milan", "Vanilla", 210, 240, 190],
    ["", "Chocolate", 145, 150, 135],
    ["All shops", "", 980, 1000, 1090],
    [],
    ["Florence had no lemons in July."],
]
FREEZER_LOG = """\
06:00 night check started
06:02 WARN freezer north at -14.5 C, door open
06:09 compressor north restarted
07:41 WARN freezer counter at -9.0 C, lid up
08:00 shop opened
11:15 WARN freezer van at -11.25 C, power low
13:30 delivery from Casa Neve
16:48 WARN freezer north at -15.0 C, door open
"""


def orders() -> Workbook:
    """Orders as they were typed in, and one example of how a label should read."""
    return Workbook({"orders": pd.DataFrame(_ORDERS, columns=["Customer", "Ordered", "Label"])})


def sales() -> Workbook:
    return Workbook(
        {
            "sales": pd.DataFrame(_SALES, columns=["Flavor", "City", "Tubs", "Provider"]),
            "providers": pd.DataFrame(_PROVIDERS, columns=["Provider", "Country", "Milk"]),
        }
    )


def colored_sales() -> Workbook:
    """The blue sales are of organic milk, which only the other sheet tells."""
    blue, red = ([f"sales!A{row}:D{row}" for row in rows] for rows in ((2, 4, 7), (3, 5, 8)))
    return sales().paint("blue", *blue).paint("red", *red)


def colored_season() -> Workbook:
    """A report for people to read, in which two rows of the tidy table are colored."""
    book = Workbook({"season": _SEASON})
    return book.paint("blue", "A4:C4", "C3").paint("orange", "A7", "B8", "D3", "D8")


def invoices() -> Workbook:
    return Workbook({"invoices": _invoices()})


def retyped_invoices() -> Workbook:
    """Two digits of one amount have changed places."""
    frame = _invoices()
    frame.loc[4, "Amount"] = 149.75
    return Workbook({"invoices": frame})


def _invoices() -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "Flavor": [("Lemon", "Vanilla", "Pistachio", "Hazelnut")[int(n)] for n in "012310103201"],
            "Tubs": [12, 35, 18, 27, 41, 9, 23, 16, 31, 44, 7, 38],
            "Price": [4.2, 4.55, 6.9, 5.85, 4.75, 4.35, 4.15, 4.8, 7.25, 5.6, 4.95, 4.05],
        }
    )
    frame["Amount"] = (frame["Tubs"] * frame["Price"]).round(2)
    frame["Delivery"] = [8.5, 14, 11.25, 6, 17.5, 9.75, 12, 7.25, 15, 19.5, 5.5, 13.75]
    return frame.assign(Total=(frame["Amount"] + frame["Delivery"]).round(2))


def colored_days() -> Workbook:
    days = {
        "Degrees": [16, 29, 18, 31, 15, 27, 33, 19, 17, 30, 21, 28],
        "Cones": [48, 212, 61, 240, 39, 188, 265, 74, 52, 221, 90, 197],
    }
    book = Workbook({"days": pd.DataFrame(days)})
    return book.paint("yellow", "days!A2:B2", "days!A4:B4").paint("green", "days!A3:B3", "days!A5:B5")
