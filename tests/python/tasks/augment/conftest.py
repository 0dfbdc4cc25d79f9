import numpy as np
import pandas as pd
import pytest

import cellogic as cl


@pytest.fixture(scope="session")
def shop_tables():
    """Churn depends on the wealth of the shop's town, two joins away, and on how much a customer has ordered."""
    random, size = np.random.default_rng(0), 300
    towns = pd.DataFrame({"town_id": range(501, 531), "wealth": random.normal(50, 10, 30).round(1)})
    towns["rain"] = random.integers(300, 900, 30)
    shops = pd.DataFrame({"shop_id": range(1, 91), "town_id": random.choice(towns.town_id, 90)})
    shops["floors"] = random.integers(1, 4, 90)
    ids = [f"C{number:03}" for number in range(size)]
    customers = pd.DataFrame({"customer_id": ids, "shop_id": random.integers(1, 91, size)})
    customers["age"] = random.integers(18, 80, size)
    products = pd.DataFrame({"product_id": range(7001, 7021), "price": random.integers(2, 40, 20) / 2})
    orders = pd.DataFrame(
        {"customer_id": random.choice(ids, 900), "product_id": random.choice(products.product_id, 900)}
    )
    orders["amount"] = random.integers(1, 60, 900) * np.where(random.random(900) < 0.05, np.nan, 1)
    orders["status"] = random.choice(["sent", "late", "it's lost"], 900)
    orders["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 900), unit="D")
    wealth = customers.merge(shops, how="left").merge(towns, how="left").wealth
    spent = customers.customer_id.map(orders.groupby("customer_id").amount.sum()).fillna(0)
    churn = (wealth - 50) / 10 - (spent - 85) / 60 + random.normal(0, 0.4, size) > 0
    customers["churn"] = pd.Series(np.where(churn, "yes", "no")).mask(np.arange(size) % 10 == 9)
    gender = random.choice(["f", "m"], size)
    people = pd.DataFrame({"customer_id": ids, "gender": gender, "title": np.where(gender == "f", "Ms", "Mr")})
    people["height"] = (random.normal(165, 4, size) + 14 * (gender == "m")).round()
    people["left"] = np.where(churn, "gone", "here")
    tables = {"customers": customers, "shops": shops, "towns": towns, "orders": orders, "products": products}
    return tables | {"people": people.sample(frac=1, random_state=0, ignore_index=True)}


@pytest.fixture(scope="session")
def book(shop_tables):
    return cl.Workbook(shop_tables)


@pytest.fixture(scope="session")
def result(book):
    return cl.augment(book, "customers", "churn")
