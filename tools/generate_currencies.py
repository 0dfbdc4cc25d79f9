"""Write facts/currencies.pl: the currencies that are legal tender."""

import iso3166
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies

from tools.entity_facts import index, source, write

if __name__ == "__main__":
    codes = sorted({code for country in iso3166.countries for code in get_territory_currencies(country.alpha2)})
    rows = [(code, get_currency_name(code, locale="en"), get_currency_symbol(code, locale="en")) for code in codes]
    names = [(name, row[0]) for row in rows for name in (*row, get_currency_name(row[0], 2, locale="en"))]
    write(
        "currencies",
        [source("babel", "BSD-3-Clause; data from Unicode CLDR, Unicode-3.0")],
        {"currency(Code, Name, Symbol)": rows, "currency_key(Key, Code)": index(names)},
    )
