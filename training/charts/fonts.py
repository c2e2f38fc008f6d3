"""Finds the installed fonts, and sets a line of text with raised and lowered parts."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import skia

from digitizer.geometry import Box, Rgb
from training.charts.dice import Dice

# Families and how often charts use them or their look-alikes. Those not installed are left out.
FAMILIES = {
    "DejaVu Sans": 14, "Liberation Sans": 12, "Nimbus Sans": 8, "Liberation Serif": 7,
    "Nimbus Roman": 4, "DejaVu Serif": 4, "Carlito": 5, "CMU Serif": 5, "Latin Modern Roman": 3,
    "CMU Sans Serif": 2, "Latin Modern Sans": 1, "STIXGeneral": 2, "STIX": 1, "Open Sans": 3,
    "Lato": 2, "Roboto": 2, "Noto Sans": 1, "Noto Serif": 1, "Inter": 1, "Caladea": 1, "P052": 1,
    "C059": 1, "URW Gothic": 1, "URW Bookman": 0.5, "Liberation Sans Narrow": 1.5,
    "DejaVu Sans Condensed": 1, "DejaVu Sans Mono": 1, "Liberation Mono": 1, "Nimbus Mono PS": 0.5,
    "Linux Libertine O": 1, "Linux Biolinum O": 0.5, "Montserrat": 0.5, "Comic Neue": 0.5,
    "EB Garamond": 0.5, "PT Sans": 0.5, "Cantarell": 0.5, "FreeSans": 1, "FreeSerif": 1,
}  # fmt: skip
FALLBACKS = ("DejaVu Sans", "WenQuanYi Micro Hei")
MARKUP = re.compile(r"([\^_/])\{([^}]*)\}|([^\^_/]+|.)")


@dataclass(frozen=True)
class Lettering:
    family: str
    height: float  # of a digit
    color: Rgb = (0, 0, 0)
    bold: bool = False
    italic: bool = False
    stretch: float = 1.0
    hinted: bool = False
    script_size: float = 0.7
    rise: float = 0.6  # of a superscript, in digit heights; a subscript sinks half as far
    tracking: float = 0.0  # added after each letter, in digit heights
    spacing: float = 0.0  # added after each space


@dataclass(frozen=True)
class Line:
    """Set text. Each run has its place on a baseline that starts at (0, 0)."""

    runs: tuple[tuple[str, skia.Font, float, float], ...]
    ink: Box


@cache
def installed_families() -> dict[str, float]:
    listing = subprocess.run(["fc-list", ":", "family"], capture_output=True, text=True, check=True)
    present = set(re.split(r"[,\n]", listing.stdout))
    return {family: weight for family, weight in FAMILIES.items() if family in present}


def pick_family(dice: Dice) -> str:
    return dice.weighted(installed_families())


@cache
def _face(family: str, bold: bool, italic: bool) -> tuple[skia.Typeface, float]:
    """The typeface, and its font size for digits one pixel high."""
    pattern = family + ":bold" * bold + ":italic" * italic
    match = ["fc-match", "--format=%{file}", pattern]
    face = skia.Typeface.MakeFromFile(subprocess.check_output(match, text=True))
    bounds = skia.Rect()
    skia.Font(face, 100).measureText("H", bounds=bounds)
    return face, 100 / bounds.height()


def _font(text: str, lettering: Lettering, size: float, italic: bool) -> skia.Font:
    face, em = _face(lettering.family, lettering.bold, italic)
    for family in FALLBACKS:
        if not text.isascii() and not all(face.unicharToGlyph(ord(letter)) for letter in text):
            face, em = _face(family, lettering.bold, italic)
    font = skia.Font(face, round(em * lettering.height * size * 2) / 2, lettering.stretch, 0)
    font.setSubpixel(not lettering.hinted)
    font.setBaselineSnap(lettering.hinted)
    font.setHinting(skia.FontHinting.kNormal if lettering.hinted else skia.FontHinting.kNone)
    return font


def _pieces(text: str, lettering: Lettering) -> Iterator[tuple[str, str]]:
    """Each stretch of text that can be drawn in one go, after its mark."""
    for mark, marked, plain in MARKUP.findall(text):
        pattern = "." if lettering.tracking else r"[^ ]* |[^ ]+" if lettering.spacing else ".+"
        yield from ((mark, part) for part in re.findall(pattern, marked or plain))


def set_line(text: str, lettering: Lettering) -> Line:
    """Sets `text`, in which `^{..}` is raised, `_{..}` lowered and `/{..}` italic."""
    runs, boxes, x = [], [], 0.0
    for mark, part in _pieces(text, lettering):
        y = {"^": -1, "_": 0.5}.get(mark, 0) * lettering.rise * lettering.height
        size = lettering.script_size if y else 1
        font = _font(part, lettering, size, lettering.italic or mark == "/")
        bounds = skia.Rect()
        advance = font.measureText(part, bounds=bounds)
        if not bounds.isEmpty():
            # Skia rounds the bounds outwards to whole pixels.
            boxes.append(Box(*bounds).grown(-min(0.5, bounds.width() / 4), 0).moved(x, y))
        runs.append((part, font, x, y))
        x += advance + lettering.height * (
            lettering.tracking + lettering.spacing * (part[-1] == " ")
        )
    return Line(tuple(runs), Box.around(boxes or [Box(0, -1, 1, 0)]))
