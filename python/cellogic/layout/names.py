"""Names for columns and tables."""

import datetime
from collections.abc import Collection, Sequence


def cell_text(value: object) -> str:
    """A cell as a person would type it.

    >>> cell_text(2024.0), cell_text(datetime.datetime(2024, 3, 1)), cell_text(None)
    ('2024', '2024-03-01', '')
    """
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def unique_names(names: Sequence[str], taken: Collection[str] = ()) -> list[str]:
    """Number the repeats, and leave every other name as it is.

    >>> unique_names(["level", "level", "level_2"])
    ['level', 'level_3', 'level_2']
    """
    reserved, used = {*names, *taken}, set(taken)
    last_number: dict[str, int] = {}
    unique = []
    for name in names:
        free = name
        while free in used or (free != name and free in reserved):
            last_number[name] = last_number.get(name, 1) + 1
            free = f"{name}_{last_number[name]}"
        used.add(free)
        unique.append(free)
    return unique
