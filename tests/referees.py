"""Slow and plain judges. They read a question's fields, and use none of the product's logic."""

from collections import Counter
from itertools import product

import numpy as np

MARK = 0xFFFF00FF
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def flood(start, neighbours):
    reached, todo = {start}, [start]
    while todo:
        for other in neighbours(todo.pop()):
            if other not in reached:
                reached.add(other)
                todo.append(other)
    return frozenset(reached)


def placements_by_pixels(board, tile):
    """Paste the tile everywhere in every turn. Gives (closes a region, picture) for each legal placement."""
    size = len(tile)
    padded = np.pad(board, 2 * size)
    filled = padded[::size, ::size] != 0
    for y, x in product(range(1, filled.shape[0] - 1), range(1, filled.shape[1] - 1)):
        if not filled[y, x] and any(filled[y + dy, x + dx] for dx, dy in STEPS):
            for turns in range(4):
                picture = padded.copy()
                picture[y * size : (y + 1) * size, x * size : (x + 1) * size] = np.rot90(tile, -turns)
                if (closes := _judge(picture.tolist(), x, y, size)) is not None:
                    rows, columns = picture.any(axis=1), picture.any(axis=0)
                    top, left = rows.argmax(), columns.argmax()
                    bottom, right = len(rows) - rows[::-1].argmax(), len(columns) - columns[::-1].argmax()
                    yield closes, picture[top:bottom, left:right]


def _judge(picture, x, y, size):
    def around(pixel):
        return [(pixel[0] + dx, pixel[1] + dy) for dx, dy in STEPS]

    def colour(pixel):
        return picture[pixel[1]][pixel[0]]

    own = set(product(range(x * size, (x + 1) * size), range(y * size, (y + 1) * size)))
    rim = [pixel for pixel in own if not own.issuperset(around(pixel))]
    if any(colour(other) not in (0, colour(pixel)) for pixel in rim for other in around(pixel) if other not in own):
        return None
    todo = {pixel for pixel in rim if colour(pixel) != MARK}
    while todo:
        area = flood(todo.pop(), lambda pixel: [other for other in around(pixel) if colour(other) == colour(pixel)])
        if all(colour(other) for pixel in area for other in around(pixel)):
            return True
        todo -= area
    return False


class BruteForce:
    """Every tiling of a question, as a dict from cell to (tile, turns)."""

    def __init__(self, question):
        self.question, self.tileset, frame = question, question.tileset, question.frame
        self.cells = [(x, y) for y in range(frame.height) for x in range(frame.width) if frame.mask[y, x]]
        self.choices = [
            (tile, turns)
            for tile in self.tileset.tiles
            for turns in range(4 if self.tileset.turning else 1)
            if all(look(tile, turns) != look(tile, earlier) for earlier in range(turns))
        ]

    def beyond(self, cell, dx, dy):
        x, y, frame = cell[0] + dx, cell[1] + dy, self.question.frame
        return (x % frame.width, y % frame.height) if frame.wrap else (x, y)

    def tilings(self, laid=None, at=0):
        laid = laid or {}
        if at == len(self.cells):
            if self.keeps_the_rules(laid):
                yield laid
            return
        if not self.question.fill_all:
            yield from self.tilings(laid, at + 1)
        for choice in self.choices:
            more = laid | {self.cells[at]: choice}
            if self.fits(more, self.cells[at]):
                yield from self.tilings(more, at + 1)

    def fits(self, laid, cell):
        tile = laid[cell][0]
        if tile.count is not None and sum(other is tile for other, _ in laid.values()) > tile.count:
            return False
        for side, step in enumerate(STEPS):
            other = laid.get(self.beyond(cell, *step))
            if other and self.tileset.partner(edge(laid[cell], side)) != edge(other, (side + 2) % 4):
                return False
        return True

    def keeps_the_rules(self, laid):
        question, used = self.question, Counter(tile.name for tile, _ in laid.values())
        wish = question.objective and question.objective.kind == "open-sides"
        if not laid or (not wish and self.open_sides(laid)):
            return False
        if any(
            used[t.name] < (t.count if question.use_all else question.minimums.get(t.name, 0))
            for t in self.tileset.tiles
        ):
            return False
        if not question.fill_all and len(flood(next(iter(laid)), lambda cell: self.touching(laid, cell))) < len(laid):
            return False
        return (
            all(self.pin_holds(laid, pin) for pin in question.pins)
            and all(self.kept_apart(laid, *rule) for rule in question.apart)
            and all(closed for terrain in question.closed for _, closed in self.regions(laid, terrain))
            and all(len(self.regions(laid, terrain)) == 1 for terrain in question.connected)
            and (question.order is None or self.can_be_laid(laid, {pin[:2] for pin in question.pins}, question.order))
        )

    def touching(self, laid, cell, steps=STEPS):
        return [other for step in steps if (other := self.beyond(cell, *step)) in laid and other != cell]

    def open_sides(self, laid):
        outward = [
            (cell, side) for cell in laid for side in range(4) if self.beyond(cell, *STEPS[side]) not in self.cells
        ]
        return sum(self.question.border not in (None, edge(laid[cell], side)) for cell, side in outward)

    def pin_holds(self, laid, pin):
        if pin[:2] not in laid:
            return False
        tile, turns = laid[pin[:2]]
        if hasattr(pin, "label"):
            return edge((tile, turns), pin.side) == pin.label
        return tile.name == pin.tile and (pin.turns is None or look(tile, turns) == look(tile, pin.turns))

    def kept_apart(self, laid, building, diagonal):
        steps = STEPS + [(1, 1), (1, -1), (-1, 1), (-1, -1)] * diagonal
        pairs = [(laid[cell][0], laid[other][0]) for cell in laid for other in self.touching(laid, cell, steps)]
        return not any(a is b if building is None else building in a.buildings & b.buildings for a, b in pairs)

    def can_be_laid(self, laid, down, order):
        beside = {cell for cell in laid if cell not in down and not down.isdisjoint(self.touching(laid, cell))}
        return len(down) == len(laid) or any(
            self.can_be_laid(laid, down | {cell}, order[1:]) for cell in beside if (laid[cell][0].name,) == order[:1]
        )

    def regions(self, laid, terrain):
        """The size of each, and whether it is closed."""

        def joined(node):
            cell, segment = node
            for side, step in enumerate(STEPS):
                other = self.beyond(cell, *step)
                for position, each in enumerate(contacts(laid[cell], side) if cell else ()):
                    if each == segment:
                        yield (other, contacts(laid[other], (side + 2) % 4)[::-1][position]) if other in laid else None

        nodes = [
            (cell, n) for cell in laid for n, name in enumerate(laid[cell][0].segments.terrains) if name == terrain
        ]
        areas = {flood(node, lambda each: filter(None, joined(each))) for node in nodes}
        return [(len({cell for cell, _ in area}), all(all(joined(node)) for node in area)) for area in areas]

    def value(self, laid):
        kind, terrain = self.question.objective
        if kind in ("tiles", "open-sides"):
            return len(laid) if kind == "tiles" else self.open_sides(laid)
        regions = self.regions(laid, terrain)
        return (
            max((size for size, _ in regions), default=0) if kind == "largest" else sum(closed for _, closed in regions)
        )

    def up_to_turning(self, tilings):
        """How many there are if boards that are turns of each other count once."""
        frame, classes = self.question.frame, set()
        for laid in tilings:
            height, width, cells, forms = frame.height, frame.width, self.cells, []
            for _ in range(4 if self.tileset.turning else 1):
                if width == frame.width and set(cells) == set(self.cells):
                    forms.append(
                        frozenset((cell, tile.name, look(tile, turns)) for cell, (tile, turns) in laid.items())
                    )
                laid = {(height - 1 - y, x): (tile, turns + 1) for (x, y), (tile, turns) in laid.items()}
                cells, width, height = [(height - 1 - y, x) for x, y in cells], height, width
            classes.add(frozenset(forms))
        return len(classes)


def edge(choice, side):
    return choice[0].edges[(side - choice[1]) % 4]


def contacts(choice, side):
    return choice[0].segments.contacts[(side - choice[1]) % 4]


def look(tile, turns):
    """What a turned tile shows: its labels, and where each segment touches the rim and what stands in it."""
    edges = tuple(edge((tile, turns), side) for side in range(4))
    if not tile.segments:
        return edges
    touches = [(each, side, at) for side in range(4) for at, each in enumerate(contacts((tile, turns), side))]
    return edges, frozenset(
        (
            frozenset(touch[1:] for touch in touches if touch[0] == n),
            frozenset(k for k, host in tile.segments.buildings if host == n),
        )
        for n in range(len(tile.segments.terrains))
    )
