"""Leaves out ink that looks like a series but is not: brackets, arrowheads, bits of bars."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from digitizer.findings import Plot, Trace
from digitizer.pixels.dashes import along
from digitizer.pixels.ink import LIKELY, Ink, sample

_ARROWHEAD = 0.85  # text heights across, at most
_FEW = 2


def without_decoration(
    ink: Ink, plot: Plot, traces: Sequence[Trace], bars: Sequence[Trace]
) -> list[Trace]:
    """What a legend names stays. The rest must hold its own beside the plot's main series."""
    has_lines = any(trace.style.line for trace in traces)
    return [
        trace
        for trace in traces
        if any(not (bars and key.style.patch) for key in trace.keys)
        or (
            _is_line_over_bars(ink, plot, trace)
            if bars
            else not (has_lines and _is_speck(ink, trace))
        )
    ]


def _is_speck(ink: Ink, trace: Trace) -> bool:
    is_few = trace.kind == "points" and not trace.style.line and len(trace.marks) <= _FEW
    return is_few and trace.style.size < _ARROWHEAD * ink.unit


def _is_line_over_bars(ink: Ink, plot: Plot, trace: Trace) -> bool:
    places = np.array([(mark.x, mark.y) for mark in trace.marks]) - ink.origin
    width, height = np.ptp(places, axis=0)
    if not trace.style.line or width < plot.box.width / 2 or height < ink.unit:
        return False
    return bool((sample(ink.part(ink.maps.line), along(places, 2.0)) > LIKELY).mean() > 0.6)
