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
    ("marta rossi", "2026-06-03", "Rossi, M."),
    ("Jonas Huber", "2026-06-14", None),
    ("NINA KOVAC", "2026-07-01", None),
    ("Luca  Bianchi", "2026-07-19", None),
    ("Ana Novak", "2026-08-08", None),
    ("pending", "2026-08-21", None),
]


def orders() -> Workbook:
    """Customers as they were typed in, and one example of how a label should read."""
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
