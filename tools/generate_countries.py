"""Write facts/countries.pl: each country's names, codes, currency and language."""

from collections.abc import Iterator

import iso3166
import phonenumbers
from babel import Locale
from babel.languages import get_official_languages
from babel.numbers import get_territory_currencies

from tools.entity_facts import Value, index, source, write

ENGLISH = Locale("en").territories
OTHER_LANGUAGES = ["en", "es", "fr", "de", "pt", "it"]
# Everyday English names that neither source lists.
EVERYDAY = {
    "GB": ["UK", "Great Britain", "Britain"],
    "AE": ["UAE"],
    "CZ": ["Czech Republic"],
    "CI": ["Ivory Coast"],
    "CD": ["Democratic Republic of the Congo", "DR Congo", "DRC"],
    "CG": ["Republic of the Congo"],
    "MK": ["Macedonia"],
    "MM": ["Burma"],
    "MO": ["Macau"],
    "NL": ["Holland", "The Netherlands"],
    "SZ": ["Swaziland"],
    "TL": ["East Timor"],
    "TR": ["Turkey"],
}


def short_name(country: iso3166.Country) -> str:
    name = str(ENGLISH[country.alpha2])
    return name.removesuffix(" SAR China").split(" (")[0].replace("&", "and")


def record(country: iso3166.Country) -> list[Value]:
    code = country.alpha2
    calling = phonenumbers.country_code_for_region(code)
    currency = [*get_territory_currencies(code), ""][0]
    language = [*get_official_languages(code, de_facto=True), ""][0].split("_")[0]
    names = [short_name(country), country.name]
    return [code, country.alpha3, country.numeric, *names, str(calling or ""), currency, language]


def names() -> Iterator[tuple[str, str]]:
    for country in iso3166.countries:
        turned = " ".join(reversed(country.name.split(", ")))
        for name in (country.alpha2, country.alpha3, short_name(country), country.name, turned):
            yield name, country.alpha2
    for code, everyday in EVERYDAY.items():
        yield from ((name, code) for name in everyday)
    for language in OTHER_LANGUAGES:
        territories = Locale(language).territories
        yield from ((territories[country.alpha2], country.alpha2) for country in iso3166.countries)


if __name__ == "__main__":
    write(
        "countries",
        [
            source("iso3166", "MIT"),
            source("babel", "BSD-3-Clause; data from Unicode CLDR, Unicode-3.0"),
            source("phonenumbers", "Apache-2.0"),
        ],
        {
            "country(Alpha2, Alpha3, Numeric, Name, IsoName, CallingCode, Currency, Language)": [
                record(country) for country in iso3166.countries
            ],
            "country_key(Key, Alpha2)": index(names()),
        },
    )
