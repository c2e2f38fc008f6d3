"""Chooses among rival readings of a plot the one that is most like the picture."""

from __future__ import annotations

from collections.abc import Sequence

from digitizer.findings import Contents, Key, Plot
from digitizer.geometry import Box
from digitizer.pixels.reader import PixelReader
from digitizer.verify.compare import Comparison, compare

_GOOD_ENOUGH = 0.2  # the misfit below which no rival is tried
_CLEARLY_BETTER = 0.4  # the share of the misfit to which a rival must bring it down


def best_reading(
    reader: PixelReader, plot: Plot, keys: Sequence[Key], covered: Sequence[Box]
) -> tuple[Contents, Comparison]:
    def compared(contents: Contents) -> tuple[Contents, Comparison]:
        ink = reader.ink_of(plot, [box.grown(2) for box in covered])
        return contents, compare(ink, plot, contents)

    readings = reader.readings(plot, keys, covered)
    best, comparison = compared(next(readings))
    while comparison.misfit > _GOOD_ENOUGH and (rival := next(readings, None)):
        _, rival_comparison = compared(rival)
        if rival.traces and rival_comparison.misfit < _CLEARLY_BETTER * comparison.misfit:
            best, comparison = rival, rival_comparison
    return best, comparison
