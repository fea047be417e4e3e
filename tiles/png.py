"""Writing PNG files. Pillow tries several filters on every row, which takes most of the time of saving a board."""

import struct
import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}
_UP = 2
"""The filter that stores each byte less the one above it."""
_LEVEL = 3
_BAND_PIXELS = 1 << 17


def png_chunks(image: Image.Image) -> Iterator[bytes]:
    """The file of an RGB or RGBA picture, a piece at a time."""
    yield _SIGNATURE
    yield _chunk(b"IHDR", struct.pack(">IIBBxxx", *image.size, 8, _COLOUR_TYPES[image.mode]))
    compressor = zlib.compressobj(_LEVEL)
    for rows in _filtered(band for _, band in bands(image)):
        if data := compressor.compress(rows):
            yield _chunk(b"IDAT", data)
    yield _chunk(b"IDAT", compressor.flush())
    yield _chunk(b"IEND", b"")


def bands(image: Image.Image) -> Iterator[tuple[int, Image.Image]]:
    """The picture a few rows at a time, with the first row of each. To make an array of it, Pillow copies it twice."""
    rows = 1 + _BAND_PIXELS // (1 + image.width)
    for top in range(0, image.height, rows):
        yield top, image.crop((0, top, image.width, min(top + rows, image.height)))


def _filtered(parts: Iterable[Image.Image]) -> Iterator[bytes]:
    above = np.uint8(0)
    for part in parts:
        rows = np.asarray(part).reshape(part.height, -1)
        filtered = np.full((len(rows), 1 + rows.shape[1]), _UP, np.uint8)
        filtered[0, 1:], above = rows[0] - above, rows[-1]
        np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
        yield filtered.tobytes()


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
