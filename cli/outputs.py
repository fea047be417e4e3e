"""The files that a command writes: refused before the work if they cannot be, and saved after it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from ..tiles.errors import OutputError
from ..tiles.files import check_writable
from ..tiles.pictures import LOSSLESS_SUFFIXES
from ..tiles.tileset import TileSet
from .terminal import note

PICTURES = LOSSLESS_SUFFIXES
BOARDS = (*PICTURES, ".tmj", ".csv")
BATCHES = (".json", ".csv", ".html")


def check_outputs(paths: Sequence[Path], suffixes: Collection[str], inputs: Iterable[object] = ()) -> None:
    """`inputs` are the files, or sets, that must not be overwritten."""
    protected: set[Path] = set()
    for source in inputs if paths else ():
        if isinstance(source, TileSet):
            protected |= {Path(part.rpartition("*")[0] or part).resolve() for part in source.name.split("+")}
            protected |= {Path(source.name).resolve(), *(tile.origin.path for tile in source.tiles if tile.origin)}
        elif isinstance(source, str):
            protected.add(Path(source).resolve())
    for path in paths:
        if path.suffix.lower() not in suffixes:
            raise OutputError(f"{path}: the name of this output must end in {', '.join(suffixes)}")
        check_writable(path)
        if path.resolve() in protected:
            raise OutputError(f"{path}: this is an input of the command, and would be lost; choose another name")


def check_picture_size(paths: Sequence[Path], tileset: TileSet, cells: int) -> None:
    from ..tiles.drawing.boards import check_drawable

    if any(path.suffix.lower() in (*PICTURES, ".gif") for path in paths):
        check_drawable(tileset, cells)


def save_all(paths: Sequence[Path], save: Callable[[Path], None]) -> None:
    for path in paths:
        save(path)
        note(f"Wrote {path}")


def show_notes(tileset: TileSet) -> None:
    for text in tileset.notes:
        note(f"Note: {text}")
    if tileset.doubtful:
        note(f"Note: {len(tileset.doubtful)} sides were read with doubt; 'tilewright tiles' points them out")
