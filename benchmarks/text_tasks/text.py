"""Cutting, joining, editing, lists and encodings."""

import base64
import hashlib
import html
import json
import re
import unicodedata
from random import Random
from typing import Any
from urllib.parse import quote

from benchmarks.text_tasks.kinds import Kind, choose, digits, noun, nouns, same


def code(rng: Random) -> list[str]:
    letters = "".join(rng.choices("ABCDEFGHKLMNPRSTXZ", k=rng.randint(2, 4)))
    return [letters, digits(rng, rng.randint(2, 6)), noun(rng), f"{choose(rng, 'v r x q')}{digits(rng, 2)}"]


def menu_item(rng: Random) -> str:
    dish = choose(rng, "Crème Café Jalapeño Soufflé Piñata Rösti Açaí Pâté Müsli Purée")
    return f"{dish} {choose(rng, '& + /')} {noun(rng)}, {' '.join(nouns(rng, 1, 2))}{choose(rng, '! ? .')}"


def serial(rng: Random) -> str:
    return "-".join("".join(rng.choices("ABCXYZ0123456789", k=rng.randint(2, 4))) for _ in range(rng.randint(2, 4)))


def untidy(rng: Random) -> str:
    return " " * rng.randint(0, 2) + "".join(word + " " * rng.randint(1, 3) for word in nouns(rng, 2, 5))


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def camel(words: list[str]) -> str:
    return words[0] + "".join(word.title() for word in words[1:])


def fields(rng: Random) -> dict[str, str]:
    pairs = [("id", digits(rng, 4)), ("item", noun(rng)), ("owner", noun(rng).title()), ("size", digits(rng, 2))]
    return dict(rng.sample(pairs, len(pairs)))


KINDS: list[Kind[Any]] = [
    Kind(
        "code",
        "text",
        code,
        {
            "dashes": "-".join,
            "underscores": "_".join,
            "bars": " | ".join,
            "columns": tuple,
            "log": lambda c: f"[{c[0]}] {c[2]}: {c[1]} ({c[3]})",
            "glued": lambda c: f"{c[0]}{c[1]} {c[2]}/{c[3]}",
        },
        {
            "letters": lambda c: c[0],
            "digits": lambda c: c[1],
            "word": lambda c: c[2].title(),
            "last": lambda c: c[3],
            "swapped": lambda c: f"{c[1]}/{c[0]}",
            "label": lambda c: f"{c[2].upper()} #{c[1]}",
            "start": lambda c: c[2][:3] + c[3],
        },
    ),
    Kind(
        "phrase",
        "text",
        lambda rng: nouns(rng, 2, 5),
        {"plain": " ".join, "title": lambda w: " ".join(w).title(), "commas": lambda w: ", ".join(w).capitalize()},
        {
            "first": lambda w: w[0].upper(),
            "last": lambda w: w[-1].title(),
            "second": lambda w: f'"{w[1].lower()}"',
            "ends": lambda w: f"{w[-1]}-{w[0]}",
        },
    ),
    Kind(
        "identifier",
        "editing",
        lambda rng: nouns(rng, 2, 4),
        {"camel": camel, "snake": "_".join, "title": lambda w: " ".join(w).title()},
        {
            "kebab": "-".join,
            "constant": lambda w: "_".join(w).upper(),
            "pascal": lambda w: "".join(map(str.title, w)),
            "spaced": lambda w: " ".join(w).capitalize(),
            "acronym": lambda w: "".join(word[0] for word in w).upper(),
        },
    ),
    Kind(
        "menu",
        "editing",
        menu_item,
        {"plain": same},
        {
            "unaccented": unaccented,
            "slug": lambda t: "-".join(re.findall(r"\w+", unaccented(t).lower())),
            "underscores": lambda t: t.replace(" ", "_"),
            "no spaces": lambda t: t.replace(" ", ""),
            "no marks": lambda t: re.sub(r"[^\w ]", "", t),
            "semicolons": lambda t: t.replace(",", ";"),
            "cut short": lambda t: t[:12] + "...",
            "length": lambda t: str(len(t)),
        },
        2,
    ),
    Kind(
        "serial",
        "editing",
        serial,
        {"plain": same},
        {
            "no dashes": lambda t: t.replace("-", ""),
            "dots": lambda t: t.replace("-", "."),
            "digits": lambda t: re.sub(r"\D", "", t),
            "no digits": lambda t: re.sub(r"\d", "", t),
            "padded": lambda t: t.rjust(20, "*"),
            "reversed": lambda t: t[::-1],
            "dashes": lambda t: str(t.count("-")),
        },
        2,
    ),
    Kind(
        "account",
        "editing",
        lambda rng: digits(rng, rng.choice([8, 12, 16])),
        {"plain": same},
        {
            "masked": lambda t: "*" * (len(t) - 4) + t[-4:],
            "grouped": lambda t: " ".join(re.findall("....", t)),
            "padded": lambda t: t.zfill(18),
        },
    ),
    Kind("untidy", "editing", untidy, {"plain": same}, {"single spaces": lambda t: " ".join(t.split())}),
    Kind(
        "marked",
        "editing",
        lambda rng: (" ".join(nouns(rng, 1, 3)), noun(rng), " ".join(nouns(rng, 1, 2))),
        {
            "tags": lambda m: f"<p>{m[0]} <b>{m[1]}</b> {m[2]}</p>",
            "notes": lambda m: f"{m[0]} [1] {m[1]} {m[2]}[23]",
            "asides": lambda m: f"{m[0]} {m[1]} (see {m[0]}) {m[2]}",
            "stars": lambda m: f"**{m[0]} {m[1]} {m[2]}*",
        },
        {"clean": " ".join, "shouted": lambda m: " ".join(m).upper()},
    ),
    Kind(
        "items",
        "lists",
        lambda rng: nouns(rng, 3, 6),
        {"commas": ", ".join, "semicolons": ";".join, "spaces": " ".join, "json": json.dumps},
        {
            "sorted": lambda w: ", ".join(sorted(w)),
            "reversed": lambda w: " ".join(reversed(w)),
            "count": lambda w: str(len(w)),
            "distinct": lambda w: ";".join(dict.fromkeys(w)),
            "all but the first": lambda w: ", ".join(w[1:]),
            "longest": lambda w: max(w, key=len),
            "prose": lambda w: f"{', '.join(w[:-1])} and {w[-1]}",
            "quoted": lambda w: ",".join(f"'{word}'" for word in w),
        },
        2,
    ),
    Kind(
        "fields",
        "lists",
        fields,
        {
            "json": json.dumps,
            "pairs": lambda f: "; ".join(f"{key}={value}" for key, value in f.items()),
            "labels": lambda f: ", ".join(f"{key}: {value}" for key, value in f.items()),
        },
        {"id": lambda f: f["id"], "item": lambda f: f["item"], "owner": lambda f: f["owner"]},
    ),
    Kind(
        "plain text",
        "encodings",
        lambda rng: f"{noun(rng).title()} {choose(rng, '& < >')} {noun(rng)}",
        {"plain": same},
        {
            "base64": lambda t: base64.b64encode(t.encode()).decode(),
            "percent": quote,
            "html": html.escape,
            "hex": lambda t: t.encode().hex(),
            "md5": lambda t: hashlib.md5(t.encode()).hexdigest(),
        },
    ),
    Kind(
        "encoded text",
        "encodings",
        lambda rng: f"{noun(rng).title()} {choose(rng, '& < >')} {noun(rng)}",
        {
            "base64": lambda t: base64.b64encode(t.encode()).decode(),
            "percent": quote,
            "html": html.escape,
            "hex": lambda t: t.encode().hex(),
        },
        {"decoded": same},
    ),
    Kind(
        "letter",
        "encodings",
        lambda rng: rng.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        {"plain": same},
        {"code": lambda t: str(ord(t)), "place": lambda t: str(ord(t) - 64)},
        2,
    ),
]
