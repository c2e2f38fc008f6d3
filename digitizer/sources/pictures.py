"""Decodes picture files to upright RGB."""

import importlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PIL import ExifTags, Image

from digitizer.errors import DigitizerError, InputError
from digitizer.geometry import Picture
from digitizer.limits import MAX_PAGES, check_pixels
from digitizer.sources.kinds import PictureKind
from digitizer.sources.pages import chosen_pages
from digitizer.sources.rgb import image_to_rgb
from digitizer.sources.sheet import LostSheet, Sheet

_PILLOW_NAMES: dict[PictureKind, str] = {
    "PNG": "Png",
    "JPEG": "Jpeg",
    "GIF": "Gif",
    "BMP": "Bmp",
    "TIFF": "Tiff",
    "WebP": "WebP",
    "AVIF": "Avif",
}

_UPRIGHT_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def picture_sheets(
    content: bytes, kind: PictureKind, pages: Sequence[range] = ()
) -> Iterator[Sheet | LostSheet]:
    """The picture, or each wanted page of a TIFF. An animation gives its first frame."""
    with _decoding(kind):
        image = _opened(content, kind)
        count = _page_count(image, pages) if kind == "TIFF" else 1
        pixels = upright_rgb(image) if count == 1 else None
    if pixels is not None:
        del image  # its own copy of the pixels is not needed while they are read
        yield Sheet(pixels)
        return
    for page in chosen_pages(count, pages):
        try:
            yield Sheet(_page_pixels(image, kind, page), page=page)
        except InputError as error:
            yield LostSheet(page, str(error))


def decode_picture(content: bytes, kind: PictureKind, page: int | None = None) -> Picture:
    with _decoding(kind):
        return _page_pixels(_opened(content, kind), kind, page or 1)


def upright_rgb(image: Image.Image) -> Picture:
    check_pixels(*image.size)
    image.load()
    turn = _UPRIGHT_BY_ORIENTATION.get(_orientation(image))
    return image_to_rgb(image if turn is None else image.transpose(turn))


def _opened(content: bytes, kind: PictureKind) -> Image.Image:
    """Reads the header only. `Image.open` would warn of a huge picture before we refuse it."""
    name = _PILLOW_NAMES[kind]
    plugin = importlib.import_module(f"PIL.{name}ImagePlugin")
    image: Image.Image = getattr(plugin, f"{name}ImageFile")(io.BytesIO(content))
    return image


def _page_count(image: Image.Image, pages: Sequence[range]) -> int:
    """Counts no further than the limit needs. A damaged page is the last that can be found."""
    enough = max((span.start for span in pages), default=1) + MAX_PAGES
    for count in range(1, enough):
        try:
            image.seek(count)
        except EOFError:
            return count
        except Exception:
            return count + 1
    return enough


def _page_pixels(image: Image.Image, kind: PictureKind, page: int) -> Picture:
    with _decoding(kind):
        image.seek(page - 1)
        return upright_rgb(image)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata is no reason to refuse good pixels
        return 1


@contextmanager
def _decoding(kind: PictureKind) -> Iterator[None]:
    """Pillow's decoders answer damage with almost any type of exception."""
    try:
        yield
    except (DigitizerError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"the {kind} is damaged or cut short ({error})") from error
