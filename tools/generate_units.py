"""Write background/facts/units.pl from pint. Run: python -m tools.generate_units

pint gives each unit's size, symbol and aliases. This file chooses the units that
spreadsheets hold, since in pint's full list nearly every letter is some unit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from importlib.metadata import version
from itertools import permutations

import pint

from tools.entity_facts import FOLDER

TARGET = FOLDER / "units.pl"
REGISTRY: pint.UnitRegistry = pint.UnitRegistry(non_int_type=Fraction)

METRIC = "milli centi deci deca hecto kilo"
AREAS = "millimeter centimeter meter kilometer inch foot yard mile"
VOLUMES = "millimeter centimeter decimeter meter inch foot yard"


def prefixed(name: str, prefixes: str) -> list[str]:
    return [name, *(prefix + name for prefix in prefixes.split())]


# The first unit of a dimension is the one that the others are measured in. An earlier unit keeps a shared spelling.
DIMENSIONS = {
    "length": [
        *prefixed("meter", f"nano micro {METRIC}"),
        *["inch", "foot", "yard", "mile", "nautical_mile", "furlong", "fathom", "light_year", "angstrom"],
    ],
    "mass": [
        *prefixed("gram", f"nano micro {METRIC}"),
        *["metric_ton", "pound", "ounce", "stone", "ton", "long_ton", "carat", "grain", "troy_ounce"],
    ],
    "volume": [
        *prefixed("liter", f"micro {METRIC}"),
        *["gallon", "quart", "pint", "cup", "fluid_ounce", "tablespoon", "teaspoon", "oil_barrel"],
        *["imperial_gallon", "imperial_pint", *(f"{name}**3" for name in VOLUMES.split())],
    ],
    "time": [
        *prefixed("second", "pico nano micro milli"),
        *["minute", "hour", "day", "week", "month", "year", "century"],
    ],
    "temperature": ["kelvin", "degree_Celsius", "degree_Fahrenheit", "degree_Rankine"],
    "area": [*(f"{name}**2" for name in ["meter", *AREAS.split()]), "hectare", "acre"],
    "speed": ["meter_per_second", "kilometer_per_hour", "mile_per_hour", "knot", "foot_per_second"],
    "data": [
        *prefixed("byte", "kilo mega giga tera peta kibi mebi gibi tebi pebi"),
        *prefixed("bit", "kilo mega giga tera"),
    ],
    "pressure": [*prefixed("pascal", "hecto kilo mega"), "bar", "millibar", "atm", "psi", "torr", "mmHg", "inHg"],
    "energy": [
        *prefixed("joule", "kilo mega giga"),
        *prefixed("calorie", "kilo"),
        *prefixed("watt_hour", "kilo mega giga"),
        *["Btu", "electron_volt"],
    ],
    "power": [*prefixed("watt", "kilo mega giga milli"), "horsepower"],
    "force": [*prefixed("newton", "kilo"), "force_pound", "force_kilogram"],
    "frequency": prefixed("hertz", "kilo mega giga"),
    "current": prefixed("ampere", "micro milli kilo"),
    "voltage": prefixed("volt", "milli kilo"),
    "resistance": prefixed("ohm", "kilo"),
    "angle": ["degree", "radian", "arcminute", "arcsecond"],
}

# How people write what pint spells otherwise, or not at all.
SYMBOLS = {"kilometer_per_hour": "km/h", "meter_per_second": "m/s", "foot_per_second": "ft/s", "degree": "°"}
SYMBOLS |= {"hour": "h", "year": "yr", "month": "mo", "week": "wk", "stone": "st", "fluid_ounce": "fl oz"}
SYMBOLS |= {"cup": "cup", "knot": "kn", "oil_barrel": "bbl"}
NAMES = {"psi": "pound per square inch", "atm": "atmosphere", "Btu": "British thermal unit"}
PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "degree": "degrees"}
UNCOUNTED = ("hertz", "horsepower", "torr", "Hg")
SPELLINGS = {
    "inch": ['"', "″", "”", "''", "ins"],
    "foot": ["'", "′", "’"],
    "pound": ["lbs"],
    "gram": ["gm", "gms", "gr"],
    "kilogram": ["kgs", "kilo", "kilos"],
    "kilometer": ["kms"],
    "microgram": ["mcg"],
    "liter": ["ltr", "lt"],
    "yard": ["yds"],
    "second": ["secs"],
    "millisecond": ["msec"],
    "minute": ["mins"],
    "hour": ["hrs"],
    "week": ["wks"],
    "year": ["yrs", "y"],
    "degree_Celsius": ["C", "ºC", "℃", "° C", "deg C", "degrees C", "centigrade"],
    "degree_Fahrenheit": ["F", "ºF", "℉", "° F", "deg F", "degrees F"],
    "kelvin": ["°K", "ºK"],
    "degree": ["º"],
    "kilometer_per_hour": ["kmh", "kmph", "km/hr"],
    "mile_per_hour": ["mi/h"],
    "knot": ["kts"],
    "fluid_ounce": ["fl. oz"],
    "centimeter**3": ["cc"],
    "bit": ["b"],
    "kilobit": ["Kb"],
    "megabit": ["Mb"],
    "gigabit": ["Gb"],
    "ampere": ["amps"],
}
REFUSED = {"a", "cp", "cum", "mum", "mug"}  # more often words

# Between these, a bare number is often converted.
EVERYDAY = """millimeter centimeter meter kilometer inch foot yard mile nautical_mile gram kilogram metric_ton pound
ounce stone ton milliliter liter gallon quart pint cup fluid_ounce tablespoon teaspoon imperial_gallon meter**3 foot**3
meter**2 foot**2 yard**2 kilometer**2 mile**2 hectare acre meter_per_second kilometer_per_hour mile_per_hour knot
kilopascal bar atm psi mmHg joule calorie watt_hour Btu kilowatt watt horsepower newton force_pound degree radian"""


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    factor: Fraction
    offset: Fraction
    symbol: str
    singular: str
    plural: str
    spellings: list[str]
    everyday: bool


def plural_of(singular: str) -> str:
    words = singular.split()
    if singular.endswith(UNCOUNTED):
        return singular
    head = words.index("per") - 1 if "per" in words else 0 if words[0] == "degree" else len(words) - 1
    words[head] = PLURALS.get(words[head], words[head] + "s")
    return " ".join(words)


def measure(amount: int, expression: str, base: str) -> Fraction:
    exact = Fraction(REGISTRY.Quantity(Fraction(amount), expression).to(base).magnitude)
    # Only pi makes a denominator this long.
    return exact if exact.denominator < 10**30 else Fraction(f"{float(exact):.15g}")


def aliases(name: str) -> list[str]:
    """pint's spellings of a unit, with those of its prefix."""
    prefix, stem, _ = REGISTRY.parse_unit_name(name)[0]
    definition = REGISTRY._units[stem]
    words = [alias.replace("_", " ") for alias in (stem, *definition.aliases)]
    if not prefix:
        return words
    marks = [REGISTRY._prefixes[prefix].symbol, *REGISTRY._prefixes[prefix].aliases]
    short = [definition.symbol, *(word for word in words if len(word) == 1)]
    return [prefix + word for word in words if len(word) > 3] + [mark + end for mark in marks for end in short]


def describe(expression: str, dimension: str, base: str) -> Unit:
    stem, _, power = expression.partition("**")
    name = REGISTRY.get_name(stem)
    symbol = SYMBOLS.get(expression, REGISTRY.get_symbol(stem).replace("_", " "))
    singular = NAMES.get(expression, name.replace("_", " "))
    words = aliases(name)
    words += [plural_of(word) for word in words if len(word) > 3 or word in ("day", "cup", "ton", "bit", "bar")]
    if power:
        adjective, short, raised = {"2": ("square", "sq", "²"), "3": ("cubic", "cu", "³")}[power]
        before = [f"{adjective} ", f"{short} ", f"{short}. ", short]
        words = [lead + word for lead in before for word in [symbol, *words]] + [symbol + power, f"{symbol}^{power}"]
        name, singular, symbol = f"{adjective}_{name}", f"{adjective} {singular}", symbol + raised
    offset = measure(0, expression, base)
    plural = plural_of(singular)
    spellings = [symbol, singular, plural, *SPELLINGS.get(expression, []), *words]
    factor = measure(1, expression, base) - offset
    everyday = expression in EVERYDAY.split()
    return Unit(name.lower(), dimension, factor, offset, symbol, singular, plural, spellings, everyday)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def rational(number: Fraction) -> str:
    return str(number).replace("/", "r")


def spelling_table(units: list[Unit]) -> dict[str, str]:
    """Each spelling as it stands, then in small letters where that is still free."""
    table: dict[str, str] = {}
    for fold in (str, str.lower):
        for unit in units:
            for spelling in unit.spellings:
                if fold(spelling) not in REFUSED:
                    table.setdefault(fold(spelling), unit.name)
    return table


def lines() -> Iterator[str]:
    units = [
        describe(expression, dimension, expressions[0])
        for dimension, expressions in DIMENSIONS.items()
        for expression in dict.fromkeys(expressions)
    ]
    yield f"% Generated by tools/generate_units.py from pint {version('pint')} (BSD-3-Clause). Do not edit."
    yield ":- module(cellogic_unit_facts, [])."
    yield ":- encoding(utf8)."
    yield "\n% unit(Name, Dimension, Factor, Offset, Symbol, Singular, Plural): x is Factor*x + Offset base units."
    for unit in units:
        texts = ", ".join(map(quoted, (unit.symbol, unit.singular, unit.plural)))
        yield f"unit({unit.name}, {unit.dimension}, {rational(unit.factor)}, {rational(unit.offset)}, {texts})."
    yield "\n% spelling(Text, Name)"
    for spelling, name in spelling_table(units).items():
        yield f"spelling({quoted(spelling)}, {name})."
    yield "\n% ratio(Approximate, Exact): what turns one everyday unit into another."
    pairs = permutations([unit for unit in units if unit.everyday], 2)
    ratios = {a.factor / b.factor for a, b in pairs if a.dimension == b.dimension}
    for ratio in sorted(ratio for ratio in ratios if Fraction(1, 6000) < ratio < 6000):
        yield f"ratio({float(ratio):.15e}, {rational(ratio)})."


if __name__ == "__main__":
    TARGET.write_text("\n".join(lines()) + "\n", encoding="utf-8")
