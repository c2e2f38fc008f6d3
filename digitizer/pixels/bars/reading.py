"""Reads the bars of a plot."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from digitizer.findings import Contents, Key, Mark, Plot, Scene, Trace
from digitizer.geometry import Box
from digitizer.perception.maps import InkMaps
from digitizer.pixels.bars.doubts import doubts_about
from digitizer.pixels.bars.finding import find_columns
from digitizer.pixels.bars.grouping import Bar, Family, sort_into_families
from digitizer.pixels.bars.stand import is_categorical
from digitizer.pixels.bars.swatches import sample_of
from digitizer.pixels.bars.unsupported import unsupported_kind
from digitizer.pixels.bars.whiskers import whisker_ends


def read_bars(
    scene: Scene, maps: InkMaps, plot: Plot, keys: Sequence[Key], covered: Sequence[Box]
) -> Contents:
    """The series of bars in a plot. Ink in the `covered` boxes is not data."""
    believed = np.count_nonzero(maps.bar[plot.box.slices()] > 128)
    columns = []
    if believed > scene.text_height**2 or is_categorical(plot.x) or is_categorical(plot.y):
        columns = find_columns(scene, maps, plot, keys, covered)
    if not columns:
        warning = unsupported_kind(scene, maps, plot)
        return Contents(warnings=(warning,) if warning else ())
    samples = [(key, s.look) for key in keys if (s := sample_of(scene, key.entry.swatch))]
    ruler = plot.y if columns[0].stand.horizontal else plot.x
    families = sort_into_families(columns, ruler, samples)
    return Contents(tuple(map(_trace, families)), warnings=doubts_about(families, ruler))


def _trace(family: Family) -> Trace:
    bars = sorted(family.bars, key=lambda bar: bar.column.slot.left)
    stand = bars[0].column.stand
    style = family.look.style(stand.background)
    return Trace("bars", style, tuple(map(_mark, bars)), family.keys, stand.horizontal)


def _mark(bar: Bar) -> Mark:
    column, segment = bar.column, bar.segment
    stand, slot = column.stand, column.slot
    box = stand.box(slot.left, slot.right, segment.start, segment.end)
    base = None if segment is column.segments[0] else stand.along(segment.start)
    rows = whisker_ends(column, segment.end) if segment is column.segments[-1] else (None, None)
    first, second = (None if row is None else stand.along(row) for row in rows[:: stand.direction])
    end, middle = stand.along(segment.end), stand.first_column + slot.middle
    if stand.horizontal:
        return Mark(end, middle, left=first, right=second, bar=box, base=base)
    return Mark(middle, end, top=first, bottom=second, bar=box, base=base)
