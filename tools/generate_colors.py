"""Write facts/colors.pl: the named colors of CSS."""

import webcolors

from tools.entity_facts import source, write

if __name__ == "__main__":
    rows = [(name, *webcolors.name_to_rgb(name)) for name in webcolors.names()]
    write("colors", [source("webcolors", "BSD-3-Clause")], {"named_color(Name, Red, Green, Blue)": rows})
