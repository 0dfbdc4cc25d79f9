"""Documents of many kinds, each generated from the records that it should give."""

import random

import pytest

from cellogic.tasks.extract import extract

NAMES = [
    "Ann Lee",
    "Bo Chen",
    "Carla Diaz",
    "Jean-Luc Roy",
    "Eve",
    "Omar al Farsi",
    "Zoë Brandt",
    "Li Wu",
    "Sam O'Neil",
]
CITIES = ["Oslo", "Rome", "Lima", "San Jose", "Bern", "New York", "Pune", "Rio de Janeiro", "Kyiv"]
AMOUNTS = ["12.50", "7.00", "310.25", "1,204.00", "-3.10", "88.00", "5.75", "19.99", "0.40"]
PEOPLE = list(zip(NAMES, CITIES, AMOUNTS, strict=True))
USERS = [name.split()[0].lower().replace("ë", "e") for name in NAMES]


def errors_in_a_log():
    chance, lines, rows = random.Random(1), [], []
    messages = ["disk full", "retry 3 of 5", "user bob: no access", "cache (cold) rebuilt", "done"]
    for n in range(80):
        level, message = chance.choice(["INFO", "INFO", "WARN", "ERROR"]), chance.choice(messages)
        lines.append(f"2024-03-{1 + n // 30:02} 10:{n // 2:02}:{n * 7 % 60:02} {level} [w{n % 3}] {message}")
        rows += [[lines[-1][11:19], message]] * (level == "ERROR")
    return "\n".join(lines), rows


def access_log():
    rows = [[f"10.{n}.0.{n * 29}", f"/{u}/a{n}.html", str([200, 200, 200, 404][n % 4])] for n, u in enumerate(USERS)]
    line = '{} - - [01/May/2024:10:00:00 +0000] "GET {} HTTP/1.1" {} 512'
    return "\n".join(line.format(*row) for row in rows), rows


def report_with_header_and_footer():
    body = "".join(f"{name:<16}{city:<16}{amount:>10}\n" for name, city, amount in PEOPLE)
    return f"Sales, May\n\nName            City                Amount\n{'-' * 42}\n{body}{'-' * 42}\n9 rows\n", PEOPLE


def cards_with_an_optional_field():
    rows = [[name, f"555-01{n}0" if n % 3 != 1 else None, city] for n, (name, city, _) in enumerate(PEOPLE)]
    cards = (
        f"Name: {name}\n" + (f"Phone: {phone}\n" if phone else "") + f"City: {city}\n" for name, phone, city in rows
    )
    return "\n".join(cards), rows


def headings():
    rows = [[CITIES[n // 2], name, amount] for n, (name, _, amount) in enumerate(PEOPLE)]
    lines = (f"[{city}]\n" * (n % 2 == 0) + f"  {name}: {amount}\n" for n, (city, name, amount) in enumerate(rows))
    return "".join(lines), rows


def html_on_one_line():
    cells = "".join(f"<tr><td>{name}</td><td class='c'>{city}</td></tr>" for name, city, _ in PEOPLE)
    return f"<table><tr><th>Name</th><th>City</th></tr>{cells}</table>", [row[:2] for row in PEOPLE]


def html_cell_per_line():
    cells = "".join(f"<tr>\n<td>{name}</td>\n<td>{city}</td>\n<td>{x}</td>\n</tr>\n" for name, city, x in PEOPLE)
    return f"<table>\n{cells}</table>", [[city] for city in CITIES]


def quoted_csv():
    rows = [[str(n + 1), name + ", Jr." * (n % 3 == 1), city] for n, (name, city, _) in enumerate(PEOPLE)]
    lines = (",".join(f'"{value}"' if "," in value else value for value in row) for row in rows)
    return "\n".join(["id,name,city", *lines]), rows


def emails_in_prose():
    mails = [f"{user}@example.org" for user in USERS]
    text = (
        "Write to {} today.\nIf away, try {}, please.\nNo mail here.\n{} helps too.\nOr {} and {} or {}.\n{}; {}\n({})"
    )
    return text.format(*mails), [[mail] for mail in mails]


def numbers_on_a_line():
    return "3, 14, 15, 92\n65, 35\n8, 9, 79", [[n] for n in ["3", "14", "15", "92", "65", "35", "8", "9", "79"]]


def blocks_of_lines():
    blocks = [f"{name}\n{city}" + f"\n{amount}" * (n % 2) for n, (name, city, amount) in enumerate(PEOPLE)]
    return "\n\n".join(blocks), [[block] for block in blocks]


def every_other_line():
    return "".join(f"{name}\n{city}\n" for name, city, _ in PEOPLE), [[city] for city in CITIES]


def wiki_table():
    body = "".join(f"|-\n| [[{name}]] || {city} || {amount}\n" for name, city, amount in PEOPLE)
    return f'{{| class="wikitable"\n! Name !! City !! Sum\n{body}|}}', [[city] for city in CITIES]


def settings_among_others():
    block = (
        "Adapter {0}:\n   Address . . . : 10.0.{0}.7\n   Mask  . . . . : 255.255.0.0\n   Gateway . . . : 10.0.{0}.1\n"
    )
    return "\n".join(map(block.format, range(6))), [[f"10.0.{n}.1"] for n in range(6)]


def dates_written_another_way():
    rows = [[name, f"{n + 13}/0{n + 1}/2024"] for n, name in enumerate(NAMES)]
    return "".join(f"{name} joined on 2024-0{n + 1}-{n + 13}\n" for n, name in enumerate(NAMES)), rows


def links_above_a_footer():
    items = [f'<li><a href="/{user}">{name}</a></li>' for user, name in zip(USERS, NAMES, strict=True)]
    return "\n".join(["<ul>", *items, "</ul>", '<p><a href="/">Home</a></p>']), [[name] for name in NAMES]


def names_before_mixed_phones():
    phones = ["(425) 555-0100", "425-555-0111", "+1 206 555 0122"] * 3
    return "\n".join(map(" ".join, zip(NAMES, phones, strict=True))), [[name] for name in NAMES]


def one_of_two_columns():
    lines = [f"{name:<16}{amount:>{10 if n % 3 != 1 else 22}}{n:>{16 if n % 3 != 1 else 4}}"
             for n, (name, _, amount) in enumerate(PEOPLE)]  # fmt: skip
    return "\n".join(lines), [[amount] for n, amount in enumerate(AMOUNTS) if n % 3 != 1]


def columns_with_no_gap():
    lines = [f"{n:04}{city[:8]:<8}{n * 37:03}X" for n, city in enumerate(CITIES, 1)]
    return "\n".join(lines), [[city[:8].strip()] for city in CITIES]


def an_empty_first_field():
    rows = [[None if n == 5 else name, city] for n, (name, city, _) in enumerate(PEOPLE)]
    return "\n".join(f"{name or ''};{city}" for name, city in rows), rows


def one_field_with_gaps():
    rows = [[None if n % 4 == 1 else str(20 + n)] for n in range(len(NAMES))]
    return "\n".join(f"{name};{age or ''};x" for name, (age,) in zip(NAMES, rows, strict=True)), rows


def later_lines_with_several():
    lines = [f"see \\cite{{{user}}} here" for user in USERS[:4]] + ["both \\cite{x} and \\cite{y} agree"]
    return "\n".join(lines), [[key] for key in [*USERS[:4], "x", "y"]]


DOCUMENTS = [
    *(links_above_a_footer, names_before_mixed_phones, one_of_two_columns, columns_with_no_gap),
    *(an_empty_first_field, one_field_with_gaps, later_lines_with_several),
    *(errors_in_a_log, access_log, report_with_header_and_footer, cards_with_an_optional_field, headings),
    *(html_on_one_line, html_cell_per_line, quoted_csv, emails_in_prose, numbers_on_a_line, blocks_of_lines),
    *(every_other_line, wiki_table, settings_among_others, dates_written_another_way),
]


@pytest.mark.parametrize("document", DOCUMENTS)
def test_three_records_give_the_rest(document):
    text, rows = document()
    result = extract(text, rows[:3])
    found = result.frame.astype(object).where(result.frame.notna(), None).to_numpy().tolist()
    assert found == [list(row) for row in rows], result.model.program
