"""The small languages that the values of several keys share."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING, TypeAlias

from ..runtime.errors import InputError
from ..runtime.limits import COPIES

if TYPE_CHECKING:
    from ..tiles.tileset import TileSet

Words: TypeAlias = str | list[str]
"""A list, or one text with commas between its items."""
ByTile: TypeAlias = str | list[str] | dict[str, int | float | str]
"""A table, or `NAME=VALUE` items."""


def words(value: Words, names: Container[str] = ()) -> list[str]:
    """An item that is exactly one of the `names` is kept whole, whatever it has in it."""
    found: list[str] = []
    for item in [value] if isinstance(value, str) else value:
        found += [item] if item in names else filter(None, map(str.strip, re.split("[,;]", item)))
    return list(dict.fromkeys(found))


def by_tile(value: ByTile, tileset: "TileSet") -> dict[str, str]:
    """The value for each named tile."""
    if isinstance(value, dict):
        items = [(name, str(setting)) for name, setting in value.items()]
    else:
        if unset := [word for word in words(value) if "=" not in word]:
            raise InputError(f"{unset[0]!r} is not of the form TILE=NUMBER")
        items = [(name, setting) for name, _, setting in (word.rpartition("=") for word in words(value))]
    table: dict[str, str] = {}
    for name, setting in items:
        if table.setdefault(tileset[name].name, setting.strip()) != setting.strip():
            raise InputError(f"tile {name!r} is given two values")
    return table


def parse_cell(value: str | tuple[int, int], signed: bool = False) -> tuple[int, int]:
    if not isinstance(value, str):
        value = "{},{}".format(*value)
    match = re.fullmatch(r"\s*\(?(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\)?\s*", value)
    if not match or ("-" in value and not signed):
        raise InputError(f"{value!r} is not a cell; write x,y counting from 0, such as 3,3")
    return int(match[1]), int(match[2])


def parse_range(text: str) -> tuple[int, int | None]:
    """The fewest and the most.

    >>> parse_range("3"), parse_range("2..5"), parse_range("1..")
    ((0, 3), (2, 5), (1, None))
    """
    match = re.fullmatch(r"(?:([0-9]{1,12})?\s*\.\.\s*)?([0-9]{1,12}|unlimited|inf|)", text.lower())
    if not match or not text:
        raise InputError(f"{text!r} is not a number or a range such as 3, 2..5, 1.. or unlimited")
    least, most = int(match[1] or 0), int(match[2]) if match[2].isdigit() else None
    COPIES.check(least)
    if most is not None and least > most:
        raise InputError(f"in {text} the minimum is above the maximum")
    return least, most
