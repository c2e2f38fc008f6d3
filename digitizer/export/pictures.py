"""Finds the picture of a result again, for the outputs that hold it."""

from __future__ import annotations

import io

from PIL import Image

from digitizer.export.wpd.archive import is_project, project_picture
from digitizer.geometry import Picture
from digitizer.model import Figure, Reading
from digitizer.sources.reopen import content_of, picture_of


def figure_picture(reading: Reading, figure: Figure) -> Picture:
    """The upright picture. Raises `InputError` if the input has moved or changed."""
    content = content_of(reading)
    if is_project(content):
        return project_picture(content, reading.source, reading.figures.index(figure))
    return picture_of(reading, figure)


def png_bytes(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=3)
    return stream.getvalue()
