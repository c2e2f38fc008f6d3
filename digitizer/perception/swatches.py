"""Ink that may be a legend's sample of a series. The legend stage decides which of it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.findings import Word
from digitizer.geometry import Array, Box, Mask, Picture
from digitizer.perception.maps import InkMaps

LIKELY = 128  # on a map
POSSIBLE = 40
CONTRAST = 30  # of 255: above JPEG's ringing and the grey tile that ggplot lays under a swatch

# In text heights.
FARTHEST = 3.0  # from its text: a lone marker stands in the middle of room kept for a line
WIDEST = 8.0
TALLEST = 2.8
DASH_GAP = 1.3  # between the dashes or the markers of one swatch
OFF_LINE = 0.65  # between the middles of a swatch and its text
ALIGNED = 0.4


@dataclass(frozen=True)
class _Beside:
    """Ink that stands alone beside a word."""

    box: Box
    word: Word
    leftwards: bool

    @property
    def reach(self) -> float:
        edge = self.word.box.left if self.leftwards else self.word.box.right
        return self.box.centre[0] - edge


def find_swatches(
    pixels: Picture, maps: InkMaps, words: Sequence[Word], text_height: float
) -> tuple[Box, ...]:
    """What the network marks, and ink beside words that repeats in a row or a column."""
    labels = [w for w in words if abs(w.angle) < 10 and _mean(maps.swatch, w.box) < LIKELY]
    ignored = (maps.furniture >= LIKELY) & (maps.swatch < POSSIBLE)
    for word in labels:
        ignored[word.box.grown(1).slices()] = True
    beside = [
        _Beside(box, word, leftwards)
        for word in labels
        for leftwards in (True, False)
        if (box := _ink_beside(pixels, ignored, word, leftwards))
    ]
    found = [
        one.box
        for one in beside
        if _mean(maps.swatch, one.box) >= POSSIBLE or any(_repeats(one, o) for o in beside)
    ]
    return _distinct([*found, *_marked(pixels, maps, ignored, text_height)])


def _ink_beside(pixels: Picture, ignored: Mask, word: Word, leftwards: bool) -> Box | None:
    unit, middle = word.height, word.box.centre[1]
    reach = (FARTHEST + WIDEST) * unit
    left = word.box.left - reach if leftwards else word.box.right
    window = Box(left, middle - TALLEST * unit / 2, left + reach, middle + TALLEST * unit / 2)
    pieces = [
        piece
        for piece in _pieces(pixels, ignored, window, _paper(pixels, word.box))
        if abs(piece.centre[1] - middle) <= OFF_LINE * unit
        and window.top < piece.top
        and piece.bottom < window.bottom
    ]

    def gap(box: Box, piece: Box) -> float:
        return box.left - piece.right if leftwards else piece.left - box.right

    pieces.sort(key=lambda piece: gap(word.box, piece))
    if not pieces or gap(word.box, pieces[0]) > FARTHEST * unit:
        return None
    box = pieces[0]
    for piece in pieces[1:]:
        is_in_line = abs(piece.centre[1] - box.centre[1]) <= ALIGNED * unit
        if is_in_line and gap(box, piece) <= DASH_GAP * unit:
            box = Box.around([box, piece])
    return box if unit / 4 <= box.width <= WIDEST * unit else None


def _repeats(one: _Beside, other: _Beside) -> bool:
    """Whether both stand alike beside their words, in one row or one column."""
    unit = one.word.height
    if one.word is other.word or one.leftwards != other.leftwards:
        return False
    across, down = (abs(a - b) for a, b in zip(one.box.centre, other.box.centre, strict=True))
    if across <= ALIGNED * unit:
        return unit < down < 4 * unit
    return down <= ALIGNED * unit and abs(one.reach - other.reach) <= ALIGNED * unit


def _marked(pixels: Picture, maps: InkMaps, ignored: Mask, unit: float) -> Iterator[Box]:
    """The network's swatches, drawn tight around their ink."""
    for blob in _components(maps.swatch >= LIKELY):
        if unit / 4 <= blob.width <= WIDEST * unit and blob.height <= TALLEST * unit:
            window = blob.grown(unit / 3, unit / 6)
            pieces = _pieces(pixels, ignored, window, _paper(pixels, window))
            inside = [piece for piece in pieces if piece.intersection(blob).area]
            yield Box.around(inside) if inside else blob


def _distinct(boxes: Sequence[Box]) -> tuple[Box, ...]:
    """Of boxes that overlap, the first."""
    kept: list[Box] = []
    for box in boxes:
        if all(box.intersection(k).area <= 0.3 * min(box.area, k.area) for k in kept):
            kept.append(box)
    return tuple(kept)


def _pieces(pixels: Picture, ignored: Mask, window: Box, paper: Array) -> list[Box]:
    rows, columns = window.slices()
    contrast = np.abs(pixels[rows, columns] - paper)
    strongest = np.maximum(np.maximum(contrast[..., 0], contrast[..., 1]), contrast[..., 2])
    ink = (strongest > CONTRAST) & ~ignored[rows, columns]
    return [piece.moved(columns.start, rows.start) for piece in _components(ink)]


def _components(mask: Mask) -> list[Box]:
    if not mask.any():
        return []
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [
        Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines)
    ]


def _paper(pixels: Picture, box: Box) -> Array:
    """The usual colour just around a box."""
    patch = pixels[box.grown(2).slices()]
    if not patch.size:
        return np.full(3, 255, np.int16)
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    return np.sort(rim, axis=0)[len(rim) // 2].astype(np.int16)


def _mean(ink_map: Array, box: Box) -> float:
    patch = ink_map[box.slices()]
    return float(patch.mean()) if patch.size else 0.0
