"""Numbers and units."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from random import Random
from typing import Any

from benchmarks.text_tasks.kinds import Kind, ordinal

ROMAN = dict(M=1000, CM=900, D=500, CD=400, C=100, XC=90, L=50, XL=40, X=10, IX=9, V=5, IV=4, I=1)  # noqa: C408
ONES = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def amount(rng: Random) -> Decimal:
    return Decimal(rng.randrange(1000, 10 ** rng.randint(4, 8))).scaleb(-rng.randint(2, 3))


def rounded(number: Decimal, step: str, how: str = ROUND_HALF_UP) -> Decimal:
    return (number / Decimal(step)).quantize(Decimal(1), how) * Decimal(step)


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def roman(number: int) -> str:
    text = ""
    for letters, value in ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


def in_words(number: int) -> str:
    return f"{TENS[number // 10]}-{ONES[number % 10]}".rstrip("-")


def conversion(symbol: str, name: str, target: str, factor: str, offset: int = 0) -> Kind[Decimal]:
    def converted(number: Decimal) -> Decimal:
        return number * Decimal(factor) + offset

    return Kind(
        f"{symbol} to {target}",
        "units",
        lambda rng: Decimal(rng.randrange(11, 4000)).scaleb(-1),
        {"symbol": lambda n: f"{n} {symbol}", "glued": lambda n: f"{n}{symbol}", "name": lambda n: f"{n} {name}"},
        {"bare": lambda n: str(rounded(converted(n), "0.01")), "named": lambda n: f"{plain(converted(n))} {target}"},
        in_sentences=True,
    )


KINDS: list[Kind[Any]] = [
    Kind(
        "amount",
        "numbers",
        amount,
        {"plain": str, "dollars": lambda n: f"${n:,}", "signed": lambda n: f"+{n}", "code": lambda n: f"{n} EUR"},
        {
            "whole": lambda n: str(rounded(n, "1")),
            "tenths": lambda n: str(rounded(n, "0.1")),
            "tens": lambda n: str(rounded(n, "10")),
            "up to five": lambda n: str(rounded(n, "5", ROUND_CEILING)),
            "down to half": lambda n: str(rounded(n, "0.5", ROUND_FLOOR)),
            "grouped": lambda n: f"{rounded(n, '0.01'):,}",
            "four places": lambda n: f"{n:.4f}",
            "decimal comma": lambda n: f"{n:,}".translate(str.maketrans(",.", ".,")),
            "percent": lambda n: f"{plain(n * 100)}%",
            "with tax": lambda n: str(rounded(n * Decimal("1.2"), "0.01")),
            "scientific": lambda n: f"{float(n):.2E}",
            "band": lambda n: f"{n // 50 * 50}-{n // 50 * 50 + 49}",
            "bare": str,
        },
        2,
        in_sentences=True,
    ),
    Kind(
        "count",
        "numbers",
        lambda rng: rng.randrange(2, 10 ** rng.randint(2, 3) * 3),
        {"plain": str, "hex": hex, "roman": roman, "pieces": lambda n: f"{n} pcs"},
        {
            "padded": lambda n: f"{n:05}",
            "binary": lambda n: f"{n:b}",
            "hex": lambda n: f"{n:X}",
            "ordinal": ordinal,
            "next": lambda n: str(n + 1),
            "doubled": lambda n: str(2 * n),
            "cents": lambda n: f"{n / 100:.2f}",
            "roman": roman,
        },
        2,
    ),
    Kind(
        "age",
        "numbers",
        lambda rng: rng.randrange(20, 100),
        {"plain": str, "words": in_words},
        {"words": in_words, "digits": str, "decade": lambda n: f"{n // 10}0s", "square": lambda n: str(n * n)},
        2,
    ),
    Kind(
        "large",
        "numbers",
        lambda rng: rng.randrange(11, 999) * 10 ** rng.choice([2, 5]),
        {"plain": str, "grouped": lambda n: f"{n:,}", "scientific": lambda n: f"{n:.2e}"},
        {"short": lambda n: f"{n / 1e6:.1f}M" if n >= 1e6 else f"{n / 1e3:.1f}K", "full": str},
        3,
    ),
    Kind(
        "eighths",
        "numbers",
        lambda rng: (rng.randrange(1, 30), rng.choice([1, 3, 5, 7])),
        {"decimal": lambda e: str(e[0] + e[1] / 8), "mixed": lambda e: f"{e[0]} {e[1]}/8"},
        {"decimal": lambda e: str(e[0] + e[1] / 8), "mixed": lambda e: f"{e[0]} {e[1]}/8"},
    ),
    Kind(
        "line",
        "numbers",
        lambda rng: (rng.randrange(2, 40), amount(rng)),
        {"columns": lambda p: (str(p[0]), str(p[1])), "times": lambda p: f"{p[0]} x ${p[1]}"},
        {
            "product": lambda p: plain(p[0] * p[1]),
            "sum": lambda p: plain(p[0] + p[1]),
            "difference": lambda p: plain(p[1] - p[0]),
            "ratio": lambda p: str(rounded(p[1] / p[0], "0.01")),
        },
    ),
    Kind(
        "scores",
        "numbers",
        lambda rng: [rng.randrange(1, 200) for _ in range(rng.randint(3, 6))],
        {"commas": lambda s: ", ".join(map(str, s)), "spaces": lambda s: " ".join(map(str, s))},
        {
            "sum": lambda s: str(sum(s)),
            "highest": lambda s: str(max(s)),
            "lowest": lambda s: str(min(s)),
            "mean": lambda s: str(rounded(Decimal(sum(s)) / len(s), "0.01")),
        },
        2,
    ),
    conversion("km", "kilometers", "m", "1000"),
    conversion("mi", "miles", "km", "1.609344"),
    conversion("lb", "pounds", "kg", "0.45359237"),
    conversion("in", "inches", "cm", "2.54"),
    conversion("°C", "Celsius", "°F", "1.8", 32),
    Kind(
        "mixed units",
        "units",
        lambda rng: (rng.randrange(2, 900), *rng.choice([("kg", "1000"), ("g", "1"), ("mg", "0.001")])),
        {
            "spaced": lambda q: f"{q[0]} {q[1]}",
            "glued": lambda q: f"{q[0]}{q[1]}",
            "columns": lambda q: (str(q[0]), q[1]),
        },
        {"grams": lambda q: plain(q[0] * Decimal(q[2])), "kilos": lambda q: f"{plain(q[0] * Decimal(q[2]) / 1000)} kg"},
        2,
    ),
    Kind(
        "file size",
        "units",
        lambda rng: (rng.randrange(2, 900), rng.randint(1, 3)),
        {"spaced": lambda s: f"{s[0]} {' KMG'[s[1]]}B", "binary": lambda s: f"{s[0]}{' KMG'[s[1]]}iB"},
        {"bytes": lambda s: str(s[0] * 1024 ** s[1]), "kilobytes": lambda s: f"{s[0] * 1024 ** (s[1] - 1)} KB"},
    ),
    Kind(
        "height",
        "units",
        lambda rng: (rng.randint(4, 7), rng.randint(1, 11)),
        {"marks": lambda h: f"{h[0]}'{h[1]}\"", "symbols": lambda h: f"{h[0]} ft {h[1]} in"},
        {"inches": lambda h: str(12 * h[0] + h[1]), "metric": lambda h: f"{(12 * h[0] + h[1]) * 2.54:.2f} cm"},
    ),
]
