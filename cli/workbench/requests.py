"""What the page may ask for. `page/api.js` has the same types, and those of the replies."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

Keys: TypeAlias = dict[str, Any]
"""A question's, as `ask` takes them. Where they would name a file, they name something on the shelf."""
Seed: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
Coordinate: TypeAlias = Annotated[int, Meta(gt=-(10**9), lt=10**9)]


class Nothing(Struct):
    pass


class Asking(Struct):
    keys: Keys


class Game(Struct):
    seed: Seed = 0
    closing: str = "allow"
    moves: list[tuple[Coordinate, Coordinate, Annotated[int, Meta(ge=0)]]] = []
    """The x, the y and the number of the oriented tile."""


class Playing(Asking):
    game: Game
    strategy: str | None = None
    """If given, it makes one more move."""


class Solving(Asking):
    seed: Seed = 0
    time_limit: float = 60.0
    all_cores: bool = False
    game: Game | None = None
    """If given, the question is whether its frame can still be filled."""
    opened: str | None = None
    """A saved answer, to be shown in place of a search."""


class Showing(Struct):
    board: str
    """The id under which it was sent."""


class Pointing(Showing):
    x: Coordinate
    y: Coordinate
    segment: int | None = None


class Saving(Showing):
    suffix: str


class Example(Struct):
    name: str


class Upload(Struct):
    name: str
    """With the folders that it was dropped in."""
    content: bytes


class Opening(Asking):
    files: list[Upload]
