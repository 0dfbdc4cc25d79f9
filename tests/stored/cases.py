"""What the stored fixtures are learned from. Each case gives a model, and other data to apply it to."""

import numpy as np
import pandas as pd

import cellogic as cl
from cellogic.cli.demo import ice_cream, trade

CASES = {}


def case(function):
    CASES[function.__name__.replace("_", "-")] = function
    return function


def book(**sheets):
    return cl.Workbook({name: pd.DataFrame(columns) for name, columns in sheets.items()})


def stands(rows, seed=0):
    """Cones sold follow the heat, and jump where a sunny stand is on the beach."""
    random = np.random.default_rng(seed)
    degrees, place = random.integers(12, 36, rows), random.choice(["beach", "park", "station"], rows)
    sun = random.integers(0, 13, rows)
    cones = 6 * degrees + 150 * ((place == "beach") & (sun > 6)) + random.integers(-5, 6, rows)
    return pd.DataFrame({"Place": place, "Degrees": degrees, "Sun": sun, "Cones": cones})


NEW_STANDS = {"Place": ["beach", "park", "beach"], "Degrees": [30, 15, 20], "Sun": [10, 3, 1]}
NEW_INVOICES = {"Flavor": ["Mango", "Peach", "Lemon"], "Tubs": [10, 4, 20], "Price": [4.5, 6.25, 4.1]}
NEW_INVOICES |= {"Amount": [45, 25, 82], "Delivery": [8, 5.5, 12], "Total": [53, 30.5, 94]}


@case
def select():
    sales = {"Flavor": ["Mango", "Peach", "Fig"], "City": "Pisa", "Tubs": [5, 6, 7], "Provider": ["Bo", "Al", "Bo"]}
    providers = {"Provider": ["Al", "Bo"], "Country": ["Italy", "France"], "Milk": ["standard", "organic"]}
    return cl.select(ice_cream.colored_sales()).model, book(sales=sales, providers=providers)


@case
def transform():
    orders = {"Customer": ["Ida Berg", "Dr. Tom Falk"], "Ordered": ["2027-01-15", "2027-03-28"]}
    return cl.transform(ice_cream.orders()).model, book(orders=orders)


@case
def transform_lookup():
    sales = {"Flavor": ["Mango", "Peach"], "City": "Pisa", "Tubs": [5, 6], "Provider": ["Bo", "Al"]}
    providers = {"Provider": ["Al", "Bo"], "Country": ["Spain", "France"], "Milk": ["standard", "organic"]}
    learned = cl.transform(ice_cream.sales(), "Origin", examples={2: "ITALY", 4: "AUSTRIA"}, table="sales")
    return learned.model, book(sales=sales, providers=providers)


@case
def extract():
    records = [["06:02", "north", "-14.5"], ["07:41", "counter", "-9.0"]]
    log = "05:10 WARN freezer cellar at -12.5 C, fan off\n05:30 fan mended\n21:04 WARN freezer van at -7.0 C, lid up\n"
    return cl.extract(ice_cream.FREEZER_LOG, records, columns=["time", "freezer", "degrees"]).model, log


@case
def wrangle():
    rows = [["Tubs sold, spring 2027"], [], ["City", "Flavor", "March", "April", "May"]]
    rows += [["Pisa", "Mango", 11, 12, 13], ["", "Peach", 21, "", 23], ["Bari", "Fig", 31, 32, 33]]
    rows += [["All shops", "", 63, 44, 69]]
    return cl.wrangle(ice_cream.colored_season()).model, cl.Workbook({"season": rows})


@case
def formulas():
    return cl.formulas(ice_cream.invoices()).model, book(invoices=NEW_INVOICES)


@case
def check():
    return cl.check(ice_cream.invoices()).model, book(invoices=NEW_INVOICES | {"Total": [53, 35.0, 94]})


@case
def cluster():
    days = {"Degrees": [14, 32, 20, 29], "Cones": [35, 250, 80, 205]}
    return cl.cluster(ice_cream.colored_days()).model, book(days=days)


@case
def communities():
    cones = trade.colored_cones().table().frame
    cones.loc[len(cones)], cones.loc[len(cones) + 1] = ["Peach", "Lemon", 40], ["Peach", "Mango", 35]
    return cl.communities(trade.colored_cones()).model, book(cones=cones)


@case
def communities_of_rows():
    days = {"Degrees": [14, 32, 20, 29], "Cones": [35, 250, 80, 205]}
    return cl.communities(ice_cream.colored_days(), form="neighbors").model, book(days=days)


@case
def blocks():
    routes = trade.routes().table().frame
    routes.loc[len(routes)], routes.loc[len(routes) + 1] = ["Milan", "Lucca"], ["Rome", "Lucca"]
    return cl.blocks(trade.routes(), shape="core-periphery").model, book(routes=routes)


@case
def patterns():
    recipes = {"Flavor": ["Peach", "Almond", "Mint"], "Sugar": [26, 17, 17], "Fat": [0.2, 16.2, 9.4]}
    return cl.patterns(trade.recipes(), 3).model, book(recipes=recipes)


@case
def outliers():
    trips = {"Km": [90, 180, 25, 135], "Litres": [10.4, 5.0, 21.0, 15.3], "Tubs": [30, 25, 40, 35]}
    return cl.outliers(trade.colored_trips()).model, book(trips=trips)


@case
def predict():
    return cl.predict(stands(150), "Cones").model, book(stands=NEW_STANDS)


@case
def predict_category():
    known = stands(60).assign(Busy=lambda rows: np.where(rows.pop("Cones") > 150, "yes", "no"))
    return cl.predict(known, "Busy").model, book(stands=NEW_STANDS)


@case
def predict_from_words():
    random = np.random.default_rng(0)
    moods = random.choice(["lovely", "creamy", "melted", "stale"], 80)
    words = ["cone", "cup", "scoop", "queue", "price", "wafer", "spoon", "shop", "terrace", "sauce"]
    reviews = [f"the {' and '.join(random.choice(words, 3))} were {mood}" for mood in moods]
    known = pd.DataFrame({"Review": reviews, "Liked": np.where(np.isin(moods, ["lovely", "creamy"]), "yes", "no")})
    new = {"Review": ["the wafer and cup were stale", "the sauce and scoop were lovely"]}
    return cl.predict(known, "Liked").model, book(reviews=new)


@case
def predict_from_few():
    known = stands(8).query("Place != 'beach' or Sun <= 6")
    return cl.predict(known, "Cones", ["raises(degrees)"]).model, book(stands=NEW_STANDS)


@case
def complete():
    known = stands(40).drop(columns="Sun").assign(Cups=lambda rows: 20 + rows.index * 7 % 31)
    known = known.assign(Sold=known["Cones"] + known["Cups"]).astype({"Sold": "Int64"})
    known.loc[3, "Sold"] = None
    new = {"Place": ["park", "park", "station"], "Degrees": [30, 15, 20], "Cones": [181, None, None]}
    new |= {"Cups": [25, 30, 41], "Sold": [None, 122, None]}
    return cl.complete(book(stands=known)).model, book(stands=new)


@case
def augment():
    days = pd.date_range("2027-05-01", periods=3)
    takings, weather = {"Day": days, "Staff": [1, 2, 3]}, {"Day": days[::-1], "Degrees": [31, 22, 17]}
    return cl.augment(trade.colored_takings()).model, book(takings=takings, weather=weather)


@case
def recipe():
    june = cl.Workbook({"june": [["Flavor", "Jun", "Jul"], ["lemon", 61, 74], ["mint", 38, 45]]})
    tidy = cl.wrangle(june, together=["A2,B1:B2", "A3,C1,C3"])
    labels = cl.transform(tidy.workbook, "Label", examples={2: "LEMON", 4: "MINT"}, table=[*tidy.workbook.tables][-1])
    august = [["Flavor", "Aug", "Sep"], ["peach", 5, 6], ["mango", 7, 8]]
    return cl.Recipe([tidy, labels]), cl.Workbook({"august": august})
