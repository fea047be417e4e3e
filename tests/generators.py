"""Random tiles and tiny questions."""

from itertools import islice
from random import Random

import numpy as np
from referees import MARK, BruteForce

import tilewright
from tilewright.tiles.tile import SIDES, Building, Segments, Tile

ALONG = {
    "f": ("field",),
    "c": ("city",),
    "r": ("field", "road", "field"),
    "a": ("field", "city"),
    "A": ("city", "field"),
}
SHAPES = ["##/#.", ".#./###", "##/##/#.", "#.#", "##./.##", ".#./###/.#."]
MOST_TILINGS = 600


def random_picture(random, size, colours):
    """A corner-marked tile whose sides come from a few patterns, one of them off-centre."""
    ground, other = colours[:2]
    stripe = [ground] * size
    stripe[2] = other
    patterns = [[ground] * size, [other] * size, stripe, stripe[::-1]]
    pixels = np.array([[random.choice(colours) for _ in range(size)] for _ in range(size)], np.uint32)
    for side in range(4):
        np.rot90(pixels, side)[0] = random.choices(patterns, [4, 3, 1, 1])[0]
    pixels[:: size - 1, :: size - 1] = MARK
    return pixels


def random_set(random):
    """A few tiles whose contacts are joined at random, so that a segment may touch a side twice or cross another."""
    labels = random.choice(["fc", "fc", "fr", "fcr", "faA", "cr"])
    tiles = []
    for number in range(random.randint(1, 4)):
        edges = tuple(random.choices(labels, k=4)) if random.random() < 0.8 else tuple(random.choices(labels, k=2)) * 2
        parts, numbers = random.randint(1, 3), {}
        contacts = [[numbers.setdefault((t, random.randrange(parts)), len(numbers)) for t in ALONG[e]] for e in edges]
        buildings = (Building("inn", 0),) * (random.random() < 0.4)
        segments = Segments(tuple(t for t, _ in numbers), tuple(map(tuple, contacts)), buildings)
        tiles.append(Tile(f"t{number}", edges, segments, random.choice([1, 1, 2, 3, 4, None])))
    return tilewright.TileSet("generated", tuple(tiles), {"a": "A", "A": "a"}, turning=random.random() < 0.8)


def random_keys(random, tileset, objective):
    def sometimes(chance):
        return random.random() < chance

    names, terrains = [tile.name for tile in tileset.tiles], tileset.terrains
    keys = (
        {"shape": random.choice(SHAPES)}
        if sometimes(0.2)
        else {"size": random.choice(["1x1", "2x1", "1x3", "4x1", "2x2", "2x2", "3x2", "2x3", "3x3"])}
    )
    keys["border"] = random.choice(["open", "open", "open", "wrap", *tileset.labels[:2]])
    keys["fill"] = "some" if sometimes(0.35) and keys.get("size") != "3x3" else "all"
    if sometimes(0.15) and tileset.total:
        keys["use_all"] = True
    if sometimes(0.15):
        keys["counts"] = f"{random.choice(names)}={random.randint(1, 2)}..{random.randint(2, 3)}"
    for rule in ("closed", "connected"):
        if sometimes(0.2):
            keys[rule] = random.choice(terrains)
    if sometimes(0.2):
        kinds = ["type", *{kind for tile in tileset.tiles for kind in tile.buildings}]
        keys["apart"] = random.choice(kinds) + ":diagonal" * sometimes(0.5)
    x, y = random.choice(BruteForce(tilewright.ask(tiles=tileset, **keys)).cells)
    if sometimes(0.1):
        keys["pins"] = [f"{x},{y}:{random.choice(SIDES)}={random.choice(tileset.labels)}"]
    elif sometimes(0.3):
        keys["pins"] = [
            f"{x},{y}={random.choice(names)}" + random.choice(["", f":{random.randrange(4) * tileset.turning}"])
        ]
        if objective and sometimes(0.5) and not {"use_all", "counts"} & set(keys):
            keys["order"] = random.choices(names, k=5)
    if objective and keys["border"] not in ("open", "wrap") and sometimes(0.5):
        keys["minimize"] = "open-sides"
    elif objective:
        keys["maximize"] = random.choice(
            ["tiles", *(f"{kind}:{t}" for kind in ("largest", "closed") for t in terrains)]
        )
    return keys


def tiny_question(seed, objective=False):
    """A question, its referee and all its tilings. About two in three have some."""
    random = Random(seed)
    wants_tilings = random.random() < 0.6
    while True:
        tileset = random_set(random)
        question = tilewright.ask(tiles=tileset, **random_keys(random, tileset, objective))
        referee = BruteForce(question)
        if len(referee.choices) ** len(referee.cells) < 3 * 10**5:
            tilings = list(islice(referee.tilings(), MOST_TILINGS))
            if len(tilings) < MOST_TILINGS and (tilings or not wants_tilings):
                return question, referee, tilings
