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
TALLEST = 3.4  # ggplot's keys are nearly 3
DASH_GAP = 1.1  # between the dashes of one swatch
MARKER_GAP = 2.6  # between the markers of one that shows two or three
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
    written = np.zeros(pixels.shape[:2], bool)
    for word in words:
        if _is_text(word, maps, text_height):
            written[word.box.grown(0.5, 1).slices()] = True
    search = _Search(pixels, maps, words, written)
    marked = list(search.marked(text_height))
    beside = [
        _Beside(_reconciled(box, marked, maps, text_height), word, leftwards)
        for word in words
        if abs(word.angle) < 10 and _mean(maps.swatch, word.box) < LIKELY
        for leftwards in (True, False)
        if (box := search.beside(word, leftwards))
    ]
    sure = [one for one in beside if _mean(maps.swatch, one.box) >= POSSIBLE]
    unsure = [one for one in beside if all(one.word is not other.word for other in sure)]
    found = [one.box for one in sure] + [
        one.box for one in unsure if any(_repeats(one, other) for other in (*sure, *unsure))
    ]
    return _distinct([part for box in (*found, *marked) for part in _unstacked(box, words, pixels)])


def _is_text(word: Word, maps: InkMaps, text_height: float) -> bool:
    """Markers and hatches are often read as a doubtful letter or two, or as small print."""
    is_slight = len(word.text) <= 2 or word.height < 0.75 * text_height
    is_doubtful = word.confidence < 0.8 and not word.foreign
    return not (is_slight and is_doubtful) and _mean(maps.swatch, word.box) < LIKELY


@dataclass(frozen=True, eq=False)
class _Search:
    """Looks for ink that is not text, which `written` covers."""

    pixels: Picture
    maps: InkMaps
    words: Sequence[Word]
    written: Mask

    def marked(self, unit: float) -> Iterator[Box]:
        """The network's swatches, drawn tight around their ink."""
        for blob in _components(self.maps.swatch >= LIKELY):
            if unit / 4 <= blob.width <= WIDEST * unit and blob.height <= TALLEST * unit:
                window = blob.grown(unit / 2, unit / 3)
                inside = [
                    piece
                    for piece in self._ink(window, window, unit).pieces()
                    if blob.grown(1).contains(*piece.centre) and not self._is_grid(piece, unit)
                ]
                if inside:
                    yield Box.around(inside)

    def beside(self, word: Word, leftwards: bool) -> Box | None:
        """The nearest ink on a word's line, with the dashes and markers that continue it."""
        unit = word.height

        def gap(box: Box, piece: Box) -> float:
            return (box.left - piece.right if leftwards else piece.left - box.right) / unit

        pieces = self._pieces_in_line(word, leftwards)
        pieces.sort(key=lambda piece: (gap(word.box, piece), -piece.area))
        near = (piece for piece in pieces if gap(word.box, piece) <= FARTHEST)
        first = next((piece for piece in near if not self._is_grid(piece, unit)), None)
        if first is None:
            return None
        box = first
        for piece in pieces[pieces.index(first) + 1 :]:
            is_twin = max(abs(piece.width - first.width), abs(piece.height - first.height)) <= 1
            widest = MARKER_GAP if is_twin and first.height > unit / 4 else DASH_GAP
            is_in_line = abs(piece.centre[1] - box.centre[1]) <= ALIGNED * unit
            is_part = gap(box, piece) < 0 or (is_in_line and gap(box, piece) <= widest)
            if is_part and not self._is_grid(piece, unit):
                box = Box.around([box, piece])
        return box if unit / 4 <= box.width <= WIDEST * unit else None

    def _pieces_in_line(self, word: Word, leftwards: bool) -> list[Box]:
        unit, middle = word.height, word.box.centre[1]

        def strip(start: float, end: float, height: float) -> Box:
            left = word.box.left - end * unit if leftwards else word.box.right + start * unit
            return Box(left, middle, left + (end - start) * unit, middle).grown(
                0, height * unit / 2
            )

        near = self.pixels[strip(0.2, FARTHEST, 1).slices()]
        if not near.size or np.ptp(near) <= CONTRAST:
            return []  # as it is beside most words
        window = strip(0, FARTHEST + WIDEST, TALLEST)
        ink = self._ink(window, word.box, unit)
        return [
            piece
            for part in ink.pieces()
            if (piece := ink.slice_of_stack(part, word, self.words) or part)
            and abs(piece.centre[1] - middle) <= OFF_LINE * unit
            and window.top < piece.top
            and piece.bottom < window.bottom
        ]

    def _ink(self, window: Box, on_paper: Box, unit: float) -> _Ink:
        """What is neither paper nor text, nor a thin line that runs through the whole window."""
        rows, columns = window.slices()
        crop = self.pixels[rows, columns]
        if not crop.size:
            return _Ink(np.zeros((0, 0), bool), 0, 0)
        difference = cv2.absdiff(crop, np.full_like(crop, paper_around(self.pixels, on_paper)))
        contrast = np.maximum(
            np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2]
        )
        mask = contrast > CONTRAST
        for ink, strength in ((mask, contrast), (mask.T, contrast.T)):
            crossed = strength.min(axis=1) > CONTRAST / 2
            if 0 < crossed.sum() <= unit / 2:
                ink[crossed] = strength[crossed] > strength[crossed].min(axis=1)[:, None] + CONTRAST
        return _Ink(mask & ~self.written[rows, columns], columns.start, rows.start)

    def _is_grid(self, piece: Box, unit: float) -> bool:
        """Whether a piece is a tick, or a dash of a grid line."""
        return (
            min(piece.width, piece.height) <= unit / 4
            and _mean(self.maps.furniture, piece) >= LIKELY
            and _mean(self.maps.swatch, piece) < POSSIBLE
        )


def _repeats(one: _Beside, other: _Beside) -> bool:
    """Whether both stand alike beside their words, in one row or one column."""
    unit = one.word.height
    if one.word is other.word or one.leftwards != other.leftwards:
        return False
    across, down = (abs(a - b) for a, b in zip(one.box.centre, other.box.centre, strict=True))
    if across <= ALIGNED * unit:
        return unit < down < 4 * unit
    return down <= ALIGNED * unit and abs(one.reach - other.reach) <= ALIGNED * unit


def _reconciled(ink: Box, marked: Sequence[Box], maps: InkMaps, unit: float) -> Box:
    """The network may miss a dash or run a stack together, and ink may stray into the data."""
    overlapping = [box for box in marked if box.intersection(ink).area]
    if not overlapping:
        return ink
    seen = Box.around(overlapping)
    if seen.height > ink.height + unit / 2:
        return ink if seen.height > 2 * unit and ink.height > unit / 2 else seen
    has_strayed = ink.height > unit / 2 and _mean(maps.swatch, ink) < _mean(maps.swatch, seen) / 2
    return seen if has_strayed else Box.around([ink, seen])


def _unstacked(box: Box, words: Sequence[Word], pixels: Picture) -> list[Box]:
    """Swatches that touch come as one tall box, with a name beside each of its colours."""
    rows = sorted(
        word.box.centre[1]
        for word in words
        if box.top < word.box.centre[1] < box.bottom
        and 0 <= word.box.left - box.right <= FARTHEST * word.height
        and abs(word.angle) < 10
    )
    if len(rows) < 2 or min(np.diff(rows)) < 4:
        return [box]
    colors = pixels[np.array(rows, int), int(box.centre[0])].astype(int)
    if np.abs(np.diff(colors, axis=0)).max(axis=1).min() <= CONTRAST:
        return [box]
    half = float(min(np.diff(rows))) / 2 - 2
    return [
        box._replace(top=max(box.top, y - half), bottom=min(box.bottom, y + half)) for y in rows
    ]


def _distinct(boxes: Sequence[Box]) -> tuple[Box, ...]:
    """Of boxes that overlap, the first."""
    kept: list[Box] = []
    for box in boxes:
        if all(box.intersection(k).area <= 0.3 * min(box.area, k.area) for k in kept):
            kept.append(box)
    return tuple(kept)


@dataclass(frozen=True, eq=False)
class _Ink:
    """The ink in a window whose top left corner is at `left`, `top`."""

    mask: Mask
    left: int
    top: int

    def pieces(self) -> list[Box]:
        return [piece.moved(self.left, self.top) for piece in _components(self.mask)]

    def slice_of_stack(self, piece: Box, word: Word, words: Sequence[Word]) -> Box | None:
        """The part beside a word, if the piece is a stack of patches that touch."""
        unit, middle = word.height, word.box.centre[1]
        if piece.height < 2 * unit or piece.width < unit / 2:
            return None
        flush = (
            w.box
            for w in words
            if min(abs(w.box.left - word.box.left), abs(w.box.right - word.box.right)) < unit
        )
        pitch = min(
            (step for box in flush if (step := abs(box.centre[1] - middle)) > unit), default=0
        )
        half = pitch / 2 - 1
        part = piece.intersection(piece._replace(top=middle - half, bottom=middle + half))
        if pitch > TALLEST * unit or part.height < unit:
            return None
        inked = self.mask[part.moved(-self.left, -self.top).slices()]
        sides = inked[:, :2], inked[:, -2:]
        return part if all(side.any(axis=1).all() for side in sides) else None


def _components(mask: Mask) -> list[Box]:
    if not mask.any():
        return []
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [
        Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines)
    ]


def paper_around(pixels: Picture, box: Box) -> Array:
    """The usual colour just around a box."""
    patch = pixels[box.grown(2).slices()]
    if not patch.size:
        return np.full(3, 255, np.uint8)
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    return np.asarray(np.sort(rim, axis=0)[len(rim) // 2])


def _mean(ink_map: Array, box: Box) -> float:
    patch = ink_map[box.slices()]
    return cv2.mean(patch)[0] if patch.size else 0.0
