"""The pairing argument: sides that do not face out must meet in pairs.

It applies to a label once it is known how many sides carry it and how many of those face out. The rest
must be even in number if the label fits itself, and as many as its partner has if it does not.
"""

from collections import Counter
from typing import NamedTuple

from ..question import Question


class Tally(NamedTuple):
    label: str
    sides: int
    on_border: int

    @property
    def to_pair(self) -> int:
        return self.sides - self.on_border


def sides_in_use(question: Question) -> Counter[str] | None:
    """How many sides of each label every answer has, if the question fixes which tiles are used."""
    ranges = question.count_ranges
    if sum(least for least, _ in ranges) != question.cells and any(least != most for least, most in ranges):
        return None
    sides: Counter[str] = Counter()
    for tile, (least, _) in zip(question.tileset.tiles, ranges):
        for label in tile.edges:
            sides[label] += least
    return sides


def unpaired(question: Question, sides: Counter[str] | None = None) -> list[Tally]:
    """Every label for which the argument fails. A label that needs a partner is followed by that partner."""
    sides = sides_in_use(question) if sides is None else sides
    if sides is None:
        return []
    failures = []
    for label in question.tileset.labels:
        partner = question.tileset.partner(label)
        own, other = _tally(question, label, sides), _tally(question, partner, sides)
        if own and other and partner == label and own.to_pair % 2:
            failures.append(own)
        elif own and other and own.to_pair != other.to_pair and own not in failures:
            failures += [own, other]
    return failures


def _tally(question: Question, label: str, sides: Counter[str]) -> Tally | None:
    frame, border = question.frame, question.strict_border
    if frame and question.fills_frame and (border is not None or not frame.outer_sides):
        return Tally(label, sides[label], frame.outer_sides if label == border else 0)
    never_open = question.closed_labels & {label, question.tileset.partner(label)}
    return Tally(label, sides[label], 0) if never_open else None
