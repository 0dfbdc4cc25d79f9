"""Write facts/public_suffixes.pl: the second-level domains under which names are registered, such as co.uk."""

from collections import defaultdict
from importlib.resources import files

from tools.entity_facts import source, write

if __name__ == "__main__":
    listing = files("publicsuffixlist").joinpath("public_suffix_list.dat").read_text(encoding="utf-8")
    levels = defaultdict(list)
    for rule in listing.split("===END ICANN DOMAINS===")[0].splitlines():
        if rule.count(".") == 1 and rule.isascii() and not rule.startswith(("//", "!")):
            second, top = rule.split(".")
            levels[top].append(second)
    write(
        "public_suffixes",
        [
            source(
                "publicsuffixlist", "the Public Suffix List; this file is under MPL-2.0, https://mozilla.org/MPL/2.0/"
            )
        ],
        {"second_levels(TopLevel, Labels)": sorted(levels.items())},
    )
