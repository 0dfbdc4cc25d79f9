"""The business's flavors, vans and stands: data with groups, ties and oddities to find."""

import pandas as pd

from cellogic import Workbook

_RECIPES = [
    ("Vanilla", 16, 9.0),
    ("Lemon", 27, 0.1),
    ("Pistachio", 17, 15.5),
    ("Mango", 25, 0.3),
    ("Stracciatella", 18, 10.0),
    ("Hazelnut", 16, 16.0),
    ("Raspberry", 26, 0.2),
    ("Coffee", 17, 8.5),
    ("Walnut", 18, 17.0),
]
_CONES = [
    ("Lemon", "Mango", 41),
    ("Lemon", "Raspberry", 56),
    ("Mango", "Raspberry", 38),
    ("Mango", "Coconut", 33),
    ("Lemon", "Coconut", 19),
    ("Coconut", "Chocolate", 12),
    ("Raspberry", "Pistachio", 7),
    ("Chocolate", "Hazelnut", 64),
    ("Chocolate", "Coffee", 37),
    ("Hazelnut", "Coffee", 45),
    ("Hazelnut", "Pistachio", 52),
    ("Pistachio", "Chocolate", 29),
]
_ROUTES = {
    "Milan": ["Florence", "Rome", "Como", "Turin", "Pisa", "Siena"],
    "Florence": ["Rome", "Pisa", "Siena", "Como", "Naples", "Bari"],
    "Rome": ["Naples", "Bari", "Siena", "Turin", "Pisa"],
}


def recipes() -> Workbook:
    return Workbook({"recipes": pd.DataFrame(_RECIPES, columns=["Flavor", "Sugar", "Fat"])})


def colored_cones() -> Workbook:
    """How often two flavors were ordered in one cone."""
    book = Workbook({"cones": pd.DataFrame(_CONES, columns=["Scoop", "Second scoop", "Count"])})
    return book.paint("yellow", "cones!A2").paint("purple", "cones!B9")


def routes() -> Workbook:
    ties = [(start, end) for start, ends in _ROUTES.items() for end in ends]
    return Workbook({"routes": pd.DataFrame(ties, columns=["From", "To"])})


def colored_trips() -> Workbook:
    """In the red trips, neither the distance nor the fuel is odd by itself."""
    km = [20 + trip * 67 % 180 for trip in range(30)]
    litres = [round(far / 9 + trip % 3 * 0.4, 1) for trip, far in enumerate(km)]
    trips = pd.DataFrame({"Km": km, "Litres": litres, "Tubs": [10 + trip * 23 % 50 for trip in range(30)]})
    trips.loc[[3, 13], "Litres"] = [19.5, 4.2]
    return Workbook({"trips": trips}).paint("red", "trips!A5:C5", "trips!A15:C15")


def colored_takings() -> Workbook:
    """The heat explains much of the takings, and only the other sheet knows it."""
    days = pd.date_range("2026-06-01", periods=90)
    degrees = [16 + day * 11 % 19 for day in range(90)]
    cones = [8 * heat + day * 37 % 83 for day, heat in enumerate(degrees)]
    sheets = {
        "takings": pd.DataFrame({"Day": days, "Staff": [1 + day % 7 % 3 for day in range(90)], "Cones": cones}),
        "weather": pd.DataFrame({"Day": days, "Degrees": degrees}),
    }
    return Workbook(sheets).paint("blue", "takings!C1")
