"""Write facts/streets.pl: the postal abbreviations of street suffixes, directions and units."""

from collections.abc import Mapping

from scourgify import address_constants as usps

from tools.entity_facts import source, write


def words(kind: str, short_forms: Mapping[str, str], long_forms: Mapping[str, str]) -> list[tuple[str, ...]]:
    spellings = {**short_forms, **{short: short for short in short_forms.values()}}
    return [
        (word.lower(), kind, short.lower(), long_forms.get(short, short).lower())
        for word, short in sorted(spellings.items())
    ]


if __name__ == "__main__":
    units = usps.OCCUPANCY_TYPE_ABBREVIATIONS
    rows = [
        *words("direction", usps.DIRECTIONAL_REPLACEMENTS, usps.LONGHAND_DIRECTIONALS),
        *words("suffix", usps.STREET_TYPE_ABBREVIATIONS, usps.LONGHAND_STREET_TYPES),
        *words("unit", units, {short: long for long, short in units.items()}),
    ]
    write(
        "streets",
        [source("usaddress-scourgify", "MIT; the tables of USPS Publication 28")],
        {"street_word(Word, Kind, Short, Long)": rows},
    )
