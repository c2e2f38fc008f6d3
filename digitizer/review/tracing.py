"""Traces the series that a person has clicked."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from digitizer.errors import UsageError
from digitizer.findings import Contents, Entry, Key, Style, Trace
from digitizer.geometry import Array, Box, Rgb
from digitizer.model import Panel, Series
from digitizer.pixels.ink import FAINTEST_INK, Ink
from digitizer.review.points import Pixel
from digitizer.review.rereading import Rereader
from digitizer.views import View

_AIM = 0.3  # text heights by which a click may miss the ink
_REACH = 0.8  # and by which a traced series may pass the click


def traced(rereader: Rereader, panel: Panel, click: Pixel) -> Series:
    view, around = rereader.view, rereader.setting(panel)
    at = click[0] * view.scale, click[1] * view.scale
    key = Key(Entry("", Box(0, 0, 0, 0), ()), Style(_color_at(view, around.plot.box, at)))
    covered = [entry.swatch for legend in around.legends for entry in legend.entries]
    traces = (view.objects or view.pixels).read(around.plot, [key], covered).traces
    trace = min(traces, key=lambda trace: _distance(trace, at), default=None)
    if trace is None or _distance(trace, at) > _REACH * view.scene.text_height:
        raise UsageError("no series could be traced from there; try where it stands alone")
    found = rereader.valued(around.plot, Contents((trace,))).series
    if not found:
        raise UsageError("set both axes first")
    return replace(found[0], name="")


def _color_at(view: View, box: Box, at: Pixel) -> Rgb:
    """The strongest ink around a click."""
    ink = Ink(view.scene, view.pixels.maps, box.grown(view.scene.text_height))
    near = ink.local(Box(*at, *at).grown(_AIM * ink.unit)).slices()
    contrast = ink.contrast[near]
    if contrast.max(initial=0) < FAINTEST_INK:
        raise UsageError("there is no ink there; click on the series, inside the panel")
    return ink.color_of(np.median(ink.tint[near][contrast > 0.8 * contrast.max()], axis=0))


def _distance(trace: Trace, at: Pixel) -> float:
    if trace.kind == "bars":
        return min((m.bar or Box(m.x, m.y, m.x, m.y)).distance_to(*at) for m in trace.marks)
    places = np.array([(mark.x, mark.y) for mark in trace.marks]) - at
    if len(places) > 1 and (trace.kind == "curve" or trace.style.line):
        places = _nearest_on_path(places)
    return float(np.hypot(*places.T).min())


def _nearest_on_path(path: Array) -> Array:
    """On each stretch of a path, the place nearest to the origin."""
    starts, steps = path[:-1], np.diff(path, axis=0)
    shares = -(starts * steps).sum(axis=1) / np.maximum((steps * steps).sum(axis=1), 1e-9)
    return starts + shares.clip(0, 1)[:, None] * steps
