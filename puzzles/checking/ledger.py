"""The ledger: linear facts that hold for every answer to a question, once positions are forgotten.

An *entry* counts the cells of one place that hold one turned tile. A *fact* keeps a sum of entries
between two numbers. Any weighted sum of facts is true as well, so a list of whole weights is a
certificate that needs nothing but integer arithmetic: see `Ledger.ceiling`. Fact names are stored in
saved answers, so they must not change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ...tiles.tile import SIDES, opposite
from ..places import Place, forms_of, places_of
from ..question import Question
from .pairing import sides_in_use, unpaired

_CORNERS = ((0, 1), (1, 2), (2, 3), (3, 0))


class Entry(NamedTuple):
    place: Place
    form: int
    in_largest: bool = False
    """Whether these cells are part of the region whose size is the objective."""


@dataclass(frozen=True)
class Fact:
    name: str
    text: str
    terms: Mapping[int, int] = field(repr=False)
    """The factor of each entry, by its number."""
    least: int | None = None
    most: int | None = None


class Ledger:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.edges = forms_of(question)
        self.places, self.place_of = places_of(question)

    @cached_property
    def entries(self) -> list[Entry]:
        entries = [Entry(place, form) for place in self.places for form in place.forms]
        objective = self.question.objective
        if objective and objective.kind == "largest":
            entries += [e._replace(in_largest=True) for e in entries if self.segments(e, objective.terrain)]
        return entries

    @cached_property
    def facts(self) -> dict[str, Fact]:
        return {fact.name: fact for source in _FACT_SOURCES for fact in source(self)}

    @cached_property
    def score(self) -> tuple[dict[int, int], int]:
        """Terms, and a divisor: the objective's score is at most their sum divided by it."""
        objective = self.question.objective
        if not objective:
            return {}, 1
        if objective.kind == "tiles":
            return self.terms(lambda entry: 1), 1
        if objective.kind == "largest":
            return self.terms(lambda entry: entry.in_largest), 1
        if objective.kind == "open-sides":
            border = self.question.border
            return self.terms(lambda e: -sum(self.edges[e.form][side] != border for side in e.place.outer)), 1
        if self.question.wrap:  # A closed region has at least two contacts.
            return self.terms(lambda e: sum(min(2, len(s)) for s in self.closable(e, objective.terrain))), 2
        return self.terms(lambda entry: self.corners(entry, objective.terrain)), 4

    def ceiling(self, weights: Mapping[str, int], scale: int) -> int:
        """A number that `scale` times the sum of the score's terms cannot pass.

        A positive weight takes a fact's upper end and a negative one its lower end. What the weighted facts
        leave uncovered of an entry is paid at that entry's largest possible value. With `scale` 0 the ceiling
        is on nought, so a negative one proves that there is no answer.
        """
        uncovered = defaultdict(int, {entry: scale * factor for entry, factor in self.score[0].items()})
        total = 0
        for name, weight in weights.items():
            fact = self.facts[name]
            if (end := fact.most if weight > 0 else fact.least) is None:
                raise KeyError(name)
            total += weight * end
            for entry, factor in fact.terms.items():
                uncovered[entry] -= weight * factor
        return total + sum(rest * self.entries[entry].place.cells for entry, rest in uncovered.items() if rest > 0)

    def bound(self, weights: Mapping[str, int], scale: int) -> int:
        """The best score that these weights leave possible."""
        return self.ceiling(weights, scale) // (scale * self.score[1])

    def terms(self, factor: Callable[[Entry], int]) -> dict[int, int]:
        return {number: int(value) for number, entry in enumerate(self.entries) if (value := factor(entry))}

    def segments(self, entry: Entry, terrain: str) -> list[list[int]]:
        """For each of the tile's segments of a terrain, the side of each of its contacts."""
        segments = self.question.tileset.tiles[entry.form >> 2].segments
        assert segments
        return [
            [(side + entry.form) % 4 for side, run in enumerate(segments.contacts) for each in run if each == segment]
            for segment in segments.of_terrain(terrain)
        ]

    def closable(self, entry: Entry, terrain: str) -> list[list[int]]:
        return [sides for sides in self.segments(entry, terrain) if set(sides).isdisjoint(entry.place.outer)]

    def corners(self, entry: Entry, terrain: str) -> int:
        """In the plane a closed region has a segment that touches neither north nor east, and so on round."""
        return sum(a not in sides and b not in sides for sides in self.closable(entry, terrain) for a, b in _CORNERS)

    def spare_contacts(self, entry: Entry, terrain: str) -> list[int]:
        """For each segment, the contacts that face a cell, less two. Over a region they sum to -2 or more."""
        return [sum(side not in entry.place.outer for side in sides) - 2 for sides in self.segments(entry, terrain)]


def place_fact(place: Place) -> str:
    return f"cells {place}"


def tile_fact(name: str) -> str:
    return f"tile {name}"


def _cells(ledger: Ledger) -> Iterator[Fact]:
    terms: dict[int, dict[int, int]] = {id(place): {} for place in ledger.places}
    for number, entry in enumerate(ledger.entries):
        terms[id(entry.place)][number] = 1
    for place in ledger.places:
        least = place.cells if ledger.question.fills_frame or place.pins else 0
        text = f"the cells {place} number {place.cells}"
        yield Fact(place_fact(place), text, terms[id(place)], least, place.cells)


def _tiles(ledger: Ledger) -> Iterator[Fact]:
    terms: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for number, entry in enumerate(ledger.entries):
        terms[entry.form >> 2][number] = 1
    for index, (tile, (least, most)) in enumerate(zip(ledger.question.tileset.tiles, ledger.question.count_ranges)):
        text = f"tile {tile.name} is used {most if least == most else f'{least} to {most}'} times"
        yield Fact(tile_fact(tile.name), text, terms[index], least, most)


def _seams(ledger: Ledger) -> Iterator[Fact]:
    """Each side that faces a tile meets its partner, facing the other way."""
    question, partner = ledger.question, ledger.question.tileset.partner
    terms: defaultdict[tuple[int, str], defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
    for number, entry in enumerate(ledger.entries):
        for side, label in enumerate(ledger.edges[entry.form]):
            if side not in entry.place.outer and (question.fills_frame or label in question.closed_labels):
                forward = side in (1, 2)
                terms[(side, label) if forward else (opposite(side), partner(label))][number] += 1 if forward else -1
    for (side, label), factors in terms.items():
        text = f"as many {label} sides face {SIDES[side]} onto a tile as {partner(label)} sides face back"
        yield Fact(f"seams {SIDES[side]} {label}", text, factors, 0, 0)


def _regions(ledger: Ledger) -> Iterator[Fact]:
    """A region of n segments is held together by at least n - 1 pairs of contacts."""
    question = ledger.question
    for terrain in question.connected:
        text = f"a single {terrain} region of n segments needs n - 1 pairs of contacts"
        terms = {number: sum(ledger.spare_contacts(entry, terrain)) for number, entry in enumerate(ledger.entries)}
        yield Fact(f"joins all {terrain}", text, terms, -2)
    if question.objective and question.objective.kind == "largest":
        terrain = question.objective.terrain

        def best_share(entry: Entry) -> int:
            spare = ledger.spare_contacts(entry, terrain) if entry.in_largest else [0]
            return sum(n for n in spare if n > 0) or max(spare)

        text = f"a {terrain} region of n segments needs n - 1 pairs of contacts"
        yield Fact("joins largest", text, ledger.terms(best_share), -2)


def _corners(ledger: Ledger) -> Iterator[Fact]:
    question = ledger.question
    required = [tile for tile, (least, _) in zip(question.tileset.tiles, question.count_ranges) if least]
    for terrain in () if question.wrap else question.closed:
        if terrain in question.connected or any(t.segments and terrain in t.segments.terrains for t in required):
            terms = {number: ledger.corners(entry, terrain) for number, entry in enumerate(ledger.entries)}
            yield Fact(f"corners {terrain}", f"a closed {terrain} region needs four corners", terms, 4)


def _room_apart(ledger: Ledger) -> Iterator[Fact]:
    """Cut the frame into dominoes, or into 2x2 blocks: each holds at most one of the tiles kept apart."""
    question = ledger.question
    if not (frame := question.frame):
        return
    for apart in question.apart:
        room = (frame.width + 1) // 2 * ((frame.height + 1) // 2) if apart.diagonal else (frame.mask.size + 1) // 2
        for group in question.apart_groups(apart):
            if sum(question.count_ranges[index][1] for index in group) > room:
                what = apart.building or question.tileset.tiles[group[0]].name
                terms = {number: 1 for number, entry in enumerate(ledger.entries) if entry.form >> 2 in group}
                yield Fact(
                    f"apart {apart} {what}", f"the frame has room for {room} {what} tiles apart", terms, most=room
                )


def _parities(ledger: Ledger) -> Iterator[Fact]:
    question = ledger.question
    if question.frame and not question.fills_frame and (odd := unpaired(replace(question, fill_all=True))):
        text = f"a cell stays empty, as the {odd[0].sides} {odd[0].label} sides cannot pair up in a full frame"
        yield Fact("gap", text, ledger.terms(lambda entry: 1), most=question.cells - 1)
    for label, total in (sides_in_use(question) or {}).items() if question.fills_frame else ():
        if total % 2 and question.tileset.partner(label) == label:
            outward = (sum(ledger.edges[e.form][side] == label for side in e.place.outer) for e in ledger.entries)
            text = f"one of the {total} {label} sides has no partner and faces out"
            yield Fact(f"odd {label}", text, {number: n for number, n in enumerate(outward) if n}, 1)


_FACT_SOURCES = (_cells, _tiles, _seams, _regions, _corners, _room_apart, _parities)
