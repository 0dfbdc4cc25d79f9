"""Names, contact details, web addresses and categories."""

from random import Random
from typing import Any, NamedTuple

from benchmarks.text_tasks.kinds import Kind, choose, digits, noun, nouns

COUNTRIES = [
    ("France", "FR", "FRA", "33"),
    ("Japan", "JP", "JPN", "81"),
    ("Brazil", "BR", "BRA", "55"),
    ("Kenya", "KE", "KEN", "254"),
    ("Germany", "DE", "DEU", "49"),
    ("New Zealand", "NZ", "NZL", "64"),
    ("Poland", "PL", "POL", "48"),
    ("Chile", "CL", "CHL", "56"),
    ("South Africa", "ZA", "ZAF", "27"),
]
CITIES = [
    ("Austin", "TX", "Texas"),
    ("San Diego", "CA", "California"),
    ("Salt Lake City", "UT", "Utah"),
    ("Albany", "NY", "New York"),
    ("Tampa", "FL", "Florida"),
    ("Dayton", "OH", "Ohio"),
    ("Santa Fe", "NM", "New Mexico"),
]
SPELLINGS = [
    {"Male": "male M Man MALE m", "Female": "female F Woman FEMALE f"},
    {"Yes": "yes Y true YES y", "No": "no N false NO n"},
]


class Person(NamedTuple):
    title: str
    first: str
    middle: str
    last: str
    suffix: str


class Address(NamedTuple):
    street: str
    city: str
    state: str
    state_name: str
    postcode: str


def person(rng: Random) -> Person:
    return Person(
        choose(rng, "Dr. Mr. Ms. Prof. Mrs."),
        choose(rng, "Amara Boris Chen Dalia Emil Farah Goran Hana Ivan Julia Kofi Lena Marco Nadia Oscar Priya John"),
        rng.choice(["", "", "Lee ", "J. ", "Marie "]),
        choose(rng, "Okafor Lindqvist Tanaka Moreau Novak Silva Haddad Brown Kowalski Reyes Fischer Patel Smith"),
        rng.choice(["", "", "", " Jr.", " III", ", PhD"]),
    )


def address(rng: Random) -> Address:
    street = f"{rng.randint(1, 9000)} {' '.join(nouns(rng, 1, 2)).title()} {choose(rng, 'St Ave Road Blvd Lane')}"
    return Address(street, *rng.choice(CITIES), digits(rng, 5))


def host(rng: Random) -> str:
    return f"{noun(rng)}.{choose(rng, 'com org net co.uk io')}"


def phone(rng: Random) -> tuple[str, str, str, int]:
    return choose(rng, "202 312 415 617 206"), str(rng.randrange(220, 990)), digits(rng, 4), rng.randrange(4)


def category(spellings: dict[str, str]) -> Kind[tuple[str, str]]:
    pairs = [(word, value) for value, words in spellings.items() for word in words.split()]
    answers = {"word": lambda c: c[1], "letter": lambda c: c[1][0]}
    return Kind(
        " or ".join(spellings), "categories", lambda rng: rng.choice(pairs), {"any": lambda c: c[0]}, answers, 3
    )


KINDS: list[Kind[Any]] = [
    Kind(
        "person",
        "names",
        person,
        {
            "plain": lambda p: f"{p.first} {p.last}",
            "middle": lambda p: f"{p.first} {p.middle}{p.last}{p.suffix}",
            "titled": lambda p: f"{p.title} {p.first} {p.middle}{p.last}",
            "some titled": lambda p: f"{'' if p.middle else p.title} {p.first} {p.last}{p.suffix}".strip(),
            "inverted": lambda p: f"{p.last}, {p.first} {p.middle}".strip(),
            "lower": lambda p: f"{p.first} {p.middle}{p.last}".lower(),
            "upper": lambda p: f"{p.first} {p.middle}{p.last}{p.suffix}".upper(),
        },
        {
            "first": lambda p: p.first,
            "last": lambda p: p.last,
            "cited": lambda p: f"{p.last}, {p.first[0]}.",
            "short": lambda p: f"{p.first[0]}. {p.last}",
            "initials": lambda p: f"{p.first[0]}{p.last[0]}",
            "login": lambda p: f"{p.first[0]}{p.last}".lower(),
            "email": lambda p: f"{p.first}.{p.last}@example.com".lower(),
        },
    ),
    Kind(
        "email",
        "contacts",
        lambda rng: (f"{person(rng).first}{choose(rng, '. _')}{noun(rng)}".lower(), host(rng)),
        {"plain": "@".join, "bracketed": lambda e: f"{e[0].title()} <{e[0]}@{e[1]}>"},
        {"user": lambda e: e[0], "host": lambda e: e[1], "firm": lambda e: e[1].split(".")[0], "whole": "@".join},
        in_sentences=True,
    ),
    Kind(
        "phone",
        "contacts",
        phone,
        {
            "dashes": lambda p: "-".join(p[:3]),
            "packed": lambda p: "".join(p[:3]),
            "mixed": lambda p: ["({}) {}-{}", "{}.{}.{}", "+1 {} {} {}", "{}{}{}"][p[3]].format(*p),
        },
        {
            "national": lambda p: "({}) {}-{}".format(*p),
            "international": lambda p: "+1{}{}{}".format(*p),
            "dashes": lambda p: "-".join(p[:3]),
            "area": lambda p: p[0],
        },
        in_sentences=True,
    ),
    Kind(
        "address",
        "contacts",
        address,
        {
            "commas": lambda a: f"{a.street}, {a.city}, {a.state} {a.postcode}",
            "run on": lambda a: f"{a.street} {a.city} {a.state} {a.postcode}",
            "flats": lambda a: f"{a.street}{', Apt 4' * (a.postcode < '5')}, {a.city}, {a.state} {a.postcode}, USA",
        },
        {
            "street": lambda a: a.street,
            "city": lambda a: a.city,
            "state": lambda a: a.state,
            "state name": lambda a: a.state_name,
            "postcode": lambda a: a.postcode,
        },
    ),
    Kind(
        "country",
        "contacts",
        lambda rng: (*rng.choice(COUNTRIES), f"{digits(rng, 3)} {digits(rng, 4)}"),
        {"name": lambda c: c[0], "two letters": lambda c: c[1], "beside a phone": lambda c: (c[4], c[0])},
        {"name": lambda c: c[0], "three letters": lambda c: c[2], "calling code": lambda c: f"+{c[3]}"},
    ),
    Kind(
        "state",
        "contacts",
        lambda rng: rng.choice(CITIES),
        {"code": lambda c: c[1], "name": lambda c: c[2], "with city": lambda c: f"{c[0]}, {c[2]}"},
        {"code": lambda c: c[1], "name": lambda c: c[2]},
    ),
    Kind(
        "link",
        "web",
        lambda rng: (rng.choice(["www.", "", "shop."]), host(rng), nouns(rng, 1, 3), digits(rng, 3)),
        {
            "full": lambda u: f"https://{u[0]}{u[1]}/{'/'.join(u[2])}?id={u[3]}",
            "mixed": lambda u: f"{'http://' * (u[3] < '5')}{u[0]}{u[1]}/{'/'.join(u[2])}?lang=en&id={u[3]}#top",
        },
        {"host": lambda u: u[0] + u[1], "site": lambda u: u[1], "page": lambda u: u[2][-1], "id": lambda u: u[3]},
    ),
    Kind(
        "path",
        "web",
        lambda rng: (nouns(rng, 1, 3), choose(rng, "_ . -").join(nouns(rng, 1, 2)), choose(rng, "pdf png csv html")),
        {
            "unix": lambda p: f"/{'/'.join(p[0])}/{p[1]}.{p[2]}",
            "windows": lambda p: "\\".join(["C:", *p[0], f"{p[1]}.{p[2]}"]),
        },
        {
            "file": lambda p: f"{p[1]}.{p[2]}",
            "stem": lambda p: p[1],
            "extension": lambda p: p[2],
            "folder": lambda p: p[0][-1],
        },
    ),
    Kind(
        "color",
        "web",
        lambda rng: tuple(rng.randbytes(3)),
        {"hex": lambda c: f"#{bytes(c).hex()}", "rgb": lambda c: f"rgb{c}"},
        {"hex": lambda c: f"#{bytes(c).hex().upper()}", "rgb": lambda c: f"rgb{c}"},
    ),
    Kind(
        "ip address",
        "web",
        lambda rng: rng.randbytes(4),
        {"dotted": lambda b: ".".join(map(str, b))},
        {"number": lambda b: str(int.from_bytes(b)), "padded": lambda b: ".".join(f"{part:03}" for part in b)},
    ),
    *map(category, SPELLINGS),
]
