"""A generated shop database of any size, with no declared keys, and queries on it in SQL."""

import numpy as np
import pandas as pd

COUNTRIES = ["Norway", "Italy", "Chile", "Japan", "Kenya", "Canada", "Spain", "India", "Peru", "Ghana", "Poland"]
CATEGORIES = ["Tea", "Coffee", "Cheese", "Fruit", "Bread", "Spices", "Sweets", "Fish", "Pasta"]
ADJECTIVES = ["Organic", "Smoked", "Wild", "Fresh", "Dried", "Golden", "Royal", "Classic", "Spicy", "Mild", "Dark"]
NOUNS = ["Blend", "Reserve", "Harvest", "Choice", "Delight", "Mix", "Bites", "Selection", "Pack", "Jar", "Box"]
DOMAINS = ["mail.example", "post.example", "inbox.example", "work.example", "home.example", "uni.example"]

_OF_CATEGORY = "SELECT product_id FROM products JOIN categories USING (category_id) WHERE category"
QUERIES = [
    ("orders", "status = 'returned'"),
    ("orders", "freight > 100"),
    ("orders", "freight >= 20 AND freight < 30"),
    ("orders", "shipped IS NULL"),
    ("orders", "ordered LIKE '2024%'"),
    ("orders", "ordered >= '2025-07-01' AND channel = 'phone'"),
    ("orders", "channel IN ('phone', 'fair')"),
    ("orders", "status = 'returned' OR freight > 200"),
    ("orders", "customer_id IN (SELECT customer_id FROM customers WHERE country = 'Chile')"),
    ("orders", "freight > 50 AND customer_id IN (SELECT customer_id FROM customers WHERE segment = 'school')"),
    ("orders", f"order_id IN (SELECT order_id FROM lines WHERE product_id IN ({_OF_CATEGORY} = 'Fish'))"),
    ("orders", "order_id IN (SELECT order_id FROM lines GROUP BY order_id HAVING COUNT(*) >= 4)"),
    ("orders", "order_id IN (SELECT order_id FROM lines GROUP BY order_id HAVING SUM(quantity) > 50)"),
    ("orders", "order_id NOT IN (SELECT order_id FROM lines)"),
    ("lines", f"discount > 0 AND product_id IN ({_OF_CATEGORY} = 'Tea')"),
    ("lines", "order_id IN (SELECT order_id FROM orders JOIN customers USING (customer_id) WHERE country = 'Japan')"),
    ("customers", "email LIKE '%@uni.example'"),
    ("customers", "country <> 'Norway' AND segment = 'cafe'"),
    ("customers", "customer_id IN (SELECT customer_id FROM orders WHERE freight > 150)"),
    ("products", "instr(name, 'Organic') > 0"),
]


def shop(rows: int, seed: int = 0) -> dict[str, pd.DataFrame]:
    """Five tables, of which `orders` has this many rows and `lines` twice as many."""
    rng = np.random.default_rng(seed)
    people, goods = max(100, rows // 8), min(max(120, rows // 50), 5000)

    def skewed(values: list[str], size: int) -> np.ndarray:
        weights = 1 / np.arange(2, len(values) + 2)
        return rng.choice(values, size, p=weights / weights.sum())

    ordered = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(0, 4 * 365, rows), unit="D")
    shipped = pd.Series(ordered + pd.to_timedelta(rng.integers(1, 20, rows), unit="D")).mask(rng.random(rows) < 0.04)
    names = pd.Series(rng.choice(ADJECTIVES, goods)) + " " + rng.choice(NOUNS, goods)
    return {
        "orders": pd.DataFrame(
            {
                "order_id": np.arange(rows) + 10_001,
                "customer_id": rng.integers(1, people + 1, rows),
                "ordered": ordered,
                "shipped": shipped,
                "channel": skewed(["web", "shop", "app", "phone", "fair"], rows),
                "status": rng.choice(["paid", "open", "returned", "cancelled"], rows, p=[0.7, 0.15, 0.08, 0.07]),
                "freight": rng.lognormal(3.4, 1, rows).round(2),
            }
        ),
        "lines": pd.DataFrame(
            {
                "order_id": np.sort(rng.integers(0, rows, 2 * rows)) + 10_001,
                "product_id": rng.integers(1, goods + 1, 2 * rows),
                "quantity": rng.integers(1, 25, 2 * rows),
                "discount": rng.choice([0, 0.05, 0.1, 0.2], 2 * rows, p=[0.6, 0.2, 0.1, 0.1]),
            }
        ),
        "customers": pd.DataFrame(
            {
                "customer_id": np.arange(people) + 1,
                "email": "c" + pd.Series(rng.permutation(people)).astype(str) + "@" + skewed(DOMAINS, people),
                "country": skewed(COUNTRIES, people),
                "segment": skewed(["home", "cafe", "office", "school"], people),
            }
        ),
        "products": pd.DataFrame(
            {
                "product_id": np.arange(goods) + 1,
                "name": names + " " + pd.Series(np.arange(goods) + 100).astype(str),
                "category_id": rng.integers(1, len(CATEGORIES) + 1, goods),
                "price": rng.lognormal(2.5, 0.7, goods).round(2),
            }
        ),
        "categories": pd.DataFrame({"category_id": np.arange(len(CATEGORIES)) + 1, "category": CATEGORIES}),
    }
