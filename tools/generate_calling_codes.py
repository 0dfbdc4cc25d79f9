"""Write facts/calling_codes.pl: the country and trunk prefix of each calling code."""

from collections.abc import Iterator

import phonenumbers

from tools.entity_facts import source, write

REGIONS = phonenumbers.COUNTRY_CODE_TO_REGION_CODE


def calling_codes() -> Iterator[tuple[str, str, str]]:
    for code, (region, *_) in sorted(REGIONS.items()):
        yield str(code), region, phonenumbers.ndd_prefix_for_region(region, True) or ""


def shared_areas() -> Iterator[tuple[str, str, str]]:
    """Where ten-digit numbers of several countries share a code, the first three digits tell them apart."""
    for code in (1, 7):
        for area in range(200, 1000):
            numbers = (phonenumbers.PhoneNumber(code, area * 10**7 + line) for line in (2345678, 2212345))
            region = next(filter(None, map(phonenumbers.region_code_for_number, numbers)), None)
            if region not in (None, REGIONS[code][0]):
                yield str(code), str(area), str(region)


if __name__ == "__main__":
    write(
        "calling_codes",
        [source("phonenumbers", "Apache-2.0")],
        {
            "calling_code(Code, MainCountry, TrunkPrefix)": list(calling_codes()),
            "shared_area(Code, Area, Country)": list(shared_areas()),
        },
    )
