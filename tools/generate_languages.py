"""Write facts/languages.pl: the languages that have a two-letter code."""

from babel import Locale, localedata
from babel.core import get_global

from tools.entity_facts import index, source, write


def own_name(code: str) -> str:
    return str(Locale(code).languages.get(code, "")) if localedata.exists(code) else ""


if __name__ == "__main__":
    english = sorted(Locale("en").languages.items())
    rows = [(code, name, own_name(code)) for code, name in english if len(code) == 2]
    names = [(row[place], row[0]) for place in range(3) for row in rows if row[place]]
    names += [(alias, code) for alias, code in get_global("language_aliases").items() if len(code) == 2]
    write(
        "languages",
        [source("babel", "BSD-3-Clause; data from Unicode CLDR, Unicode-3.0")],
        {"language(Code, Name, OwnName)": rows, "language_key(Key, Code)": index(names)},
    )
