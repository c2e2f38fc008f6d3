"""Markers that are printed as glyphs, turned into the paths that they show."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from digitizer.sources.drawing import Glyph, Paint, Path, Subpath, box_of


def _polygon(corners: int, turn: float = 0.0, waist: float = 1.0) -> list[list[complex]]:
    """With a corner at the top, turned by `turn` degrees. A `waist` under 1 makes it a star."""
    steps = corners * (1 if waist == 1 else 2)
    angles = np.radians(turn - 90) + np.arange(steps + 1) * math.tau / steps
    return [(np.exp(1j * angles) * waist ** (np.arange(steps + 1) % 2)).tolist()]


_PLUS: list[list[complex]] = [[-1, 1], [-1j, 1j]]
_CROSS: list[list[complex]] = [[-1 - 1j, 1 + 1j], [-1 + 1j, 1 - 1j]]
# The filled characters, the hollow ones, and their outline.
_FORMS = (
    ("●•⚫⬤∙", "○◯◦⚪❍∘", _polygon(24)),
    ("■◼▪◾", "□◻▫❏❐❑❒", _polygon(4, 45)),
    ("◆♦⬥❖⧫", "◇◊⋄♢", _polygon(4)),
    ("▲▴", "△▵", _polygon(3)),
    ("▼▾", "▽▿", _polygon(3, 180)),
    ("◀◄◂", "◁◃", _polygon(3, 270)),
    ("▶►▸", "▷▹", _polygon(3, 90)),
    ("★⋆✭", "☆✩", _polygon(5, waist=0.4)),
    ("", "✚✛✙", _PLUS),
    ("", "✕✖✗✘", _CROSS),
    ("", "✱✲✳✴✶", _PLUS + _CROSS),
)
# These are text too, so they are markers only where one is stamped again and again.
_LETTER_FORMS = {"+": "✚", "×": "✕", "x": "✕", "*": "✱", "∗": "✱", "o": "○", ".": "●", "·": "●"}
_OUTLINES = {
    character: (outline, character in hollow)
    for filled, hollow, outline in _FORMS
    for character in filled + hollow
}
FEWEST_STAMPS = 7  # fewer may be marks of significance


def split_symbols(glyphs: Sequence[Glyph]) -> tuple[list[Glyph], list[Path]]:
    """The glyphs of text, and the markers as paths."""
    pieces = [list(piece) for _, piece in groupby(glyphs, key=lambda glyph: glyph.order)]
    text: list[Glyph] = []
    paths: list[Path] = []
    for characters, group in groupby(pieces, key=lambda piece: {glyph.text for glyph in piece}):
        run = [glyph for piece in group for glyph in piece]
        is_stamped = (
            len(characters) == 1 and len({round(g.origin[1]) for g in run}) >= FEWEST_STAMPS
        )
        for glyph in run:
            character = _LETTER_FORMS.get(glyph.text, glyph.text) if is_stamped else glyph.text
            if "Dingbats" in glyph.font and character not in _OUTLINES:
                character = "●"
            is_alone = is_stamped or "Dingbats" in glyph.font or characters <= _OUTLINES.keys()
            # A lone ring may be a degree sign.
            if character in _OUTLINES and is_alone and (is_stamped or character not in "◦∘∙⋆"):
                paths.append(_as_path(glyph, character))
            else:
                text.append(glyph)
    return text, paths


def _as_path(glyph: Glyph, character: str) -> Path:
    outline, is_hollow = _OUTLINES[character]
    runs = [np.column_stack([np.real(run), np.imag(run)]) for run in outline]
    low, high = np.vstack(runs).min(axis=0), np.vstack(runs).max(axis=0)
    box = glyph.box
    scale = max(box.width, box.height) / (high - low).max()
    parts = tuple(
        Subpath((run - (low + high) / 2) * scale + box.centre, len(run) > 2, False) for run in runs
    )
    paint = Paint(glyph.color)
    fill, stroke = (None, paint) if is_hollow or glyph.hollow else (paint, None)
    whole = box_of(np.vstack([part.points for part in parts]))
    return Path(
        glyph.order, parts, whole, glyph.clip, fill, stroke, box.height / 10 if stroke else 0.0
    )
