"""Finds a plot's lines, with their dashes and the keys that they match."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from digitizer.assignment import assign
from digitizer.findings import Key, Style
from digitizer.geometry import Array, Mask
from digitizer.pixels.centreline import Line, measure
from digitizer.pixels.dashes import Dashes, dashes_along
from digitizer.pixels.ink import Ink
from digitizer.pixels.shades import distances, shade_of
from digitizer.pixels.strokes import SAME_INK, find_palette, find_strokes
from digitizer.pixels.swatch import Swatch
from digitizer.pixels.tangles import uncross


@dataclass(eq=False)
class StyledLine:
    line: Line
    dashes: Dashes
    style: Style
    keys: list[Key]  # all of its colour
    key: Key | None = None  # the one of those that is its own

    @property
    def length(self) -> int:
        return int(self.line.seen.sum())


def find_lines(ink: Ink, swatches: Mapping[Key, Swatch], cover: Mask) -> list[StyledLine]:
    """`cover` is ink that is known to be something else, under which a line may pass."""
    key_tints = {
        key: ink.tint_of(swatch.line_color or key.style.color) for key, swatch in swatches.items()
    }
    palette = find_palette(ink, list(key_tints.values()), cover)
    strokes = find_strokes(ink, palette, cover | ink.lettered)
    measured = (
        measure(
            ink, palette, stroke, [s for s in strokes if s.color == stroke.color and s != stroke]
        )
        for stroke in strokes
    )
    lines = [line for line in measured if line]
    uncross(lines, ink.unit)
    styled = []
    for color, tint in enumerate(palette.tints):
        keys = _keys_of(tint, key_tints) if color < palette.keyed else []
        alike = [_styled(ink, line, keys, cover) for line in lines if line.color == color]
        _share_keys(sorted(alike, key=lambda line: -line.length), keys, swatches)
        styled += alike
    return styled


def _keys_of(tint: Array, key_tints: Mapping[Key, Array]) -> list[Key]:
    apart = distances(shade_of(np.array(list(key_tints.values()))), shade_of(tint[None]))
    return [
        key for key, distance in zip(key_tints, apart[:, 0], strict=True) if distance <= SAME_INK
    ]


def _styled(ink: Ink, line: Line, keys: list[Key], cover: Mask) -> StyledLine:
    dashes = dashes_along(ink, line.points, line.tint, line.width, cover)
    color = keys[0].style.color if keys else ink.color_of(line.tint)
    return StyledLine(line, dashes, Style(color, line=dashes.name, width=line.width), keys)


def _share_keys(
    lines: Sequence[StyledLine], keys: Sequence[Key], swatches: Mapping[Key, Swatch]
) -> None:
    """Pairs the lines of one colour, longest first, with its keys by their dashes."""
    if not lines or not keys:
        return
    patterns = [swatches[key].dashes for key in keys]
    costs = [
        [
            (line.dashes.distance(pattern) if pattern else 3)
            + 3 * (1 - line.length / lines[0].length)
            for pattern in patterns
        ]
        for line in lines
    ]
    for row, column in assign(np.array(costs), np.inf).items():
        lines[row].key = keys[column]
