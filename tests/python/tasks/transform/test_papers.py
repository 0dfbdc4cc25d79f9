"""The worked examples of Contreras-Ochando et al.: "General-Purpose Inductive Programming for Data Wrangling
Automation" (2016) and "Automated Data Transformation with Inductive Programming and Dynamic Background
Knowledge" (2019).
"""

import pandas as pd
import pytest

import cellogic as cl

# The slides give two examples of each. The rows after those are ours. Their "0.23 Kg" for "0.23 KG" is a slip.
SLIDES = {
    "gender": [("male", "m"), ("female", "f"), ("female", "f"), ("male", "m")],
    "birthdate": [
        ("3 1 1971", "1971 1 3"),
        ("4 5 1993", "1993 5 4"),
        ("1 3 2013", "2013 3 1"),
        ("25 12 2001", "2001 12 25"),
    ],
    "postcode": [("46 025", "46025"), ("46225", "46225"), ("305 23", "30523"), ("08 001", "08001")],
    "score": [("5.5, 4.6, 5.8", "5.3"), ("3.5", "3.5"), ("2.0, 4.4", "3.2"), ("1.1, 1.2, 1.3, 2.0", "1.4")],
    "metres": [("5", "5000"), ("3", "3000"), ("12", "12000"), ("0.25", "250")],
    "weight": [
        ("CAMP DRY DBL NDL 3.6 OZ", "3.6 OZ"),
        ("DRY NDL 0.23 KG", "0.23 KG"),
        ("TOM SOUP 12 OZ", "12 OZ"),
        ("RICE LONG GRAIN WHT BAG 1.5 LB", "1.5 LB"),
    ],
}
# Tables 2 and 7, where the first row is the only example. The units are the rows that are legible, without float noise.
ARTICLE = {
    "table 2": [("25-03-74", "25"), ("03/29/86", "29"), ("1998/12/25", "25"), ("06 30 1975", "30"), ("25-08-95", "25")],
    "dates": [
        ("03/29/86", "29"),
        ("74-03-31", "31"),
        ("99/12/13", "13"),
        ("11.02.96", "11"),
        ("31/05/17", "31"),
        ("25-08-85", "25"),
    ],
    "emails": [
        ("Nancy.FreeHafer@fourthcoffee.com", "fourthcoffee.com"),
        ("Andrew.Cencici@north-trad.com", "north-trad.com"),
        ("Jan.Kotas@litwareinc.com", "litwareinc.com"),
        ("Mariya.Sergienko@graphics.com", "graphics.com"),
        ("Steven.Thorpe@northwindtraders.com", "northwindtraders.com"),
    ],
    "names": [
        ("Dr. Eran Yahav", "Yahav, E."),
        ("Prof. Kathleen S. Fisher", "Fisher, K."),
        ("Bill Gates, Sr.", "Gates, B."),
        ("George Ciprian Necula", "Necula, G."),
        ("Ken McMillan, II", "McMillan, K."),
        ("Mr. David Jones", "Jones, D."),
    ],
    "phones": [
        ("John DOE 3 [TS]865-000-0000", "865-000-0000"),
        ("The quick, 425-437-9620 69 11 60 20", "425-437-9620"),
        ("425-457-2130, DJs flock by: 18:95", "425-457-2130"),
        ("425-618-4390 - 78 2642", "425-618-4390"),
        ("17:58-19:29, 425-743-1650", "425-743-1650"),
    ],
    "times": [
        ("1:34:00 PM CST", "1:34:00"),
        ("01:55", "01:55"),
        ("3:40 AM", "3:40"),
        ("07:05:59", "07:05:59"),
        ("08:40 UTC", "08:40"),
        ("16:15:12", "16:15:12"),
    ],
    "units": [
        ("1441.8mg -> g", "1.4418"),
        ("84kg -> g", "84000"),
        ("12.20dg -> mg", "1220"),
        ("1854dam -> dm", "185400"),
    ],
}


def filled(rows, given):
    inputs, outputs = zip(*rows, strict=True)
    examples = pd.Series([*outputs[:given], *[None] * (len(rows) - given)], dtype=object)
    result = cl.transform(pd.DataFrame({"in": inputs, "out": examples}), "out")
    return list(zip(inputs, result.frame["out"], strict=True))


@pytest.mark.parametrize("name", SLIDES)
def test_the_six_examples_of_the_slides(name):
    assert filled(SLIDES[name], given=2) == SLIDES[name]


@pytest.mark.parametrize("name", ARTICLE)
def test_the_articles_examples_from_one_row(name):
    assert filled(ARTICLE[name], given=1) == ARTICLE[name]
