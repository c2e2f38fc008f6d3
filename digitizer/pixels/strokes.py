"""Follows the lines of a plot, one colour at a time, through crossings, dashes and cover."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.masks import pixels_of
from digitizer.pixels.dashes import dash_gaps
from digitizer.pixels.ink import LIKELY, Ink
from digitizer.pixels.paths import best_paths
from digitizer.pixels.shades import commonest_tints, distances, is_colored, shade_of

CELL = 2  # paths are searched in cells of this many pixels, and then measured in pixels
# What a path pays to cross a cell and to climb one, where its own ink earns 1.
_PAPER_COST, _COVER_COST, _COVER_CLIMB, _INK_CLIMB = 0.7, 0.03, 0.06, 0.004
SAME_INK = 0.6  # keys nearer in shade than this are one colour
_OTHER_INK = 2.0  # a line farther from every known colour than this has its own
_SHADE_SPREAD, _RIVAL_SPREAD = 2.3, 0.6
_PALER_WEIGHT = 0.6
_MISTAKEN_BELIEF = 0.3
_COLORED_BELIEF = 0.52
_UNKEYED_HANDICAP = 1.0
# In text heights:
_SHORTEST, _SHORTEST_KEYED, _LONGEST_GAP = 3.0, 1.0, 1.2
_FRESH_SHARE = 0.3  # of a path must be away from the others, or it is the fringe of one
_LINE_SHARE = 0.3  # of a path must be plainly a line
_LONG = 0.5  # or else its ink must cross this much of the plot
_MOST_COLORS, _MOST_ROUNDS = 24, 12


@dataclass(frozen=True, eq=False)
class Palette:
    """The colours of a plot's lines, and which of them each pixel in the middle of a line has."""

    tints: Array
    keyed: int  # the first so many come from the legend
    rows: Array
    columns: Array
    belief: Array  # pixels × colours

    def mask(self, color: int, shape: tuple[int, int]) -> Mask:
        mask = np.zeros(shape, bool)
        own = self.belief[:, color] > 0.3
        mask[self.rows[own], self.columns[own]] = True
        return mask


@dataclass(frozen=True, eq=False)
class Stroke:
    color: int  # in the palette
    cells: Array  # (column, row), from left to right


def find_palette(ink: Ink, key_tints: Sequence[Array], excluded: Mask) -> Palette:
    rows, columns, likely = _line_pixels(ink, excluded)
    tints = ink.tint[rows, columns]
    keyed = np.zeros((0, 3), np.float32)
    for tint in key_tints:
        if (distances(shade_of(tint[None]), shade_of(keyed)) > SAME_INK).all():
            keyed = np.vstack([keyed, tint])
    shades, sure = shade_of(tints), likely > 0.5
    key_shades = _as_drawn(shade_of(keyed), shades[sure], ink.unit)
    strange = (_apart(shades, key_shades) > _OTHER_INK).all(axis=1)
    others = commonest_tints(tints[sure & strange], _OTHER_INK, _SHORTEST * ink.unit / 2)
    others = others[:_MOST_COLORS]
    squares = np.c_[_apart(shades, key_shades) ** 2, _apart(shades, shade_of(others)) ** 2]
    rivals = squares + np.repeat([0, _UNKEYED_HANDICAP], [len(keyed), len(others)])
    behind = rivals - rivals.min(axis=1, keepdims=True, initial=np.inf)
    belief = np.exp(-squares / (2 * _SHADE_SPREAD**2) - behind / (2 * _RIVAL_SPREAD**2))
    belief *= np.minimum(2 * likely, 1)[:, None]
    return Palette(np.vstack([keyed, others]), len(keyed), rows, columns, belief)


def _line_pixels(ink: Ink, excluded: Mask) -> tuple[Array, Array, Array]:
    """The rows and columns of pixels in the middle of lines, and how likely each is of a series."""
    rows, columns = pixels_of(ink.ridge & ~excluded)
    line, whisker, furniture, text = (
        ink.part(kind)[rows, columns] / 255
        for kind in (ink.maps.line, ink.maps.whisker, ink.maps.furniture, ink.maps.text)
    )
    # A nearly level stretch of a curve looks like a grid line, but does not cross the plot;
    # steep stretches look like error bars, or like letters that spell nothing.
    mistaken = np.max([furniture * ~ink.ruled[rows, columns], text, whisker], axis=0)
    likely = np.maximum(line, _MISTAKEN_BELIEF * mistaken)
    # Grids and frames are seldom coloured, so colour speaks for a series whatever the maps say.
    colored = is_colored(ink.tint[rows, columns])
    likely = np.maximum(likely, _COLORED_BELIEF * colored)
    kept = likely > np.where(ink.lettered[rows, columns], 0.6, 0.16)
    return rows[kept], columns[kept], likely[kept]


def _apart(shades: Array, inks: Array) -> Array:
    """A thin line pales wherever it falls between pixels, so being paler counts for less."""
    fainter = shades[:, 3:] - inks[:, 3]
    fainter = np.where(fainter < 0, _PALER_WEIGHT * fainter, fainter)
    return np.asarray(np.hypot(distances(shades[:, :3], inks[:, :3]), fainter))


def _as_drawn(key_shades: Array, shades: Array, unit: float) -> Array:
    """The keys' shades, moved towards those of the lines that are nearest to them."""
    if not len(key_shades):
        return key_shades
    apart = _apart(shades, key_shades)
    moved = key_shades.copy()
    for index in range(len(moved)):
        own = shades[(apart.argmin(axis=1) == index) & (apart[:, index] < _OTHER_INK)]
        if len(own) > _SHORTEST * unit:
            moved[index] = (moved[index] + np.median(own, axis=0)) / 2
    return moved


def find_strokes(ink: Ink, palette: Palette, cover: Mask) -> list[Stroke]:
    """Takes the best path of each colour, removes its ink, and goes on while any is left."""
    line = _cells(ink.part(ink.maps.line) > LIKELY).T
    passable = line | _cells(cover).T
    passable |= _cells(dash_gaps(palette.rows, palette.columns, ink.shape, ink.unit)).T
    evidence = np.zeros((passable.shape[0], len(palette.tints), passable.shape[1]), np.float32)
    for color, belief in enumerate(palette.belief.T):
        order = np.argsort(belief)  # so that the best of a cell's pixels is written last
        evidence[palette.columns[order] // CELL, color, palette.rows[order] // CELL] = belief[order]
    passable |= evidence.max(axis=1, initial=0) > 0.3
    unit = ink.unit / CELL
    claimed = np.zeros(passable.shape, bool)
    strokes: list[Stroke] = []
    colors = list(range(len(palette.tints)))
    for _ in range(_MOST_ROUNDS):
        colors = [c for c in colors if (evidence[:, c] > 0.5).sum() > _SHORTEST_KEYED * unit]
        if not colors:
            break
        paths = best_paths(*_costs(evidence[:, colors], passable[:, None]))
        found = [
            Stroke(color, _best_piece(path, evidence[:, color], passable, unit))
            for color, path in zip(colors, paths, strict=True)
            if len(path)
        ]
        colors = []
        for stroke in sorted(found, key=lambda s: (s.color >= palette.keyed, -len(s.cells))):
            columns, rows = stroke.cells.T
            own = evidence[columns, stroke.color, rows]
            tube = _tube(stroke.cells, evidence[:, stroke.color])
            if stroke.color < palette.keyed and all(s.color != stroke.color for s in strokes):
                worthy = own.sum() > _SHORTEST_KEYED * unit
            else:
                fresh = own[~claimed[columns, rows]].sum()
                worthy = fresh > max(_SHORTEST * unit / 2, _FRESH_SHARE * own.sum())
            is_long = (own > 0.5).sum() > _LONG * len(passable)
            is_long |= stroke.color < palette.keyed and is_colored(palette.tints[stroke.color])
            if (
                worthy
                and (own * line[columns, rows]).sum()
                > (0.05 if is_long else _LINE_SHARE) * own.sum()
            ):
                strokes.append(stroke)
                claimed |= cv2.dilate(tube.view(np.uint8), np.ones((1, 3), np.uint8)) > 0
            if own.sum() > _SHORTEST * unit / 2:
                colors.append(stroke.color)
            evidence[:, stroke.color][tube] = 0
    return strokes


def _cells(mask: Mask) -> Mask:
    """The cells in which any pixel is set."""
    spread = cv2.dilate(mask.view(np.uint8), np.ones((CELL, CELL), np.uint8), anchor=(0, 0))
    return spread[::CELL, ::CELL] > 0


def _costs(evidence: Array, passable: Mask) -> tuple[Array, Array]:
    across = np.where(passable, np.float32(_COVER_COST), np.float32(_PAPER_COST))
    upright = np.where(passable, np.float32(_COVER_CLIMB), np.float32(_PAPER_COST))
    own = np.minimum(2 * evidence, 1)
    rest = 1 - own
    return across * rest - evidence, upright * rest + _INK_CLIMB * own


def _best_piece(path: Array, evidence: Array, passable: Mask, unit: float) -> Array:
    """A path may hop over paper from one line to another. This is the best of those lines."""
    columns, rows = path.T
    on_ink = np.flatnonzero(passable[columns, rows] | (evidence[columns, rows] > 0))
    pieces = np.split(on_ink, np.flatnonzero(np.diff(on_ink) > _LONGEST_GAP * unit) + 1)
    own = evidence[columns, rows]
    best = max(pieces, key=lambda piece: own[piece].sum())
    seen = best[own[best] >= min(0.3, own[best].max())]
    return path[seen[0] : seen[-1] + 1]


def _tube(cells: Array, evidence: Array) -> Mask:
    """The path with the whole breadth of its line, which may be several cells."""
    tube = np.zeros(evidence.shape, np.uint8)
    tube[cells[:, 0], cells[:, 1]] = 1
    own = evidence > 0.2
    for _ in range(2):
        tube[(cv2.dilate(tube, np.ones((3, 3), np.uint8)) > 0) & own] = 1
    return cv2.dilate(tube, np.ones((1, 3), np.uint8)) > 0
