"""Histograms that are drawn as an outline alone, which the line reader takes for a curve."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from digitizer.calibration import Calibration
from digitizer.findings import Mark, Plot, Scene, Trace
from digitizer.geometry import Array, Box
from digitizer.pixels.bars.slots import NARROWEST
from digitizer.pixels.bars.stand import is_categorical

FEWEST_RISERS = 6
UPRIGHT = 2.5  # pixels by which the ends of a traced riser may lie apart, as its corners are cut
ON_LATTICE = 0.75  # how well the risers agree on one width of bin, from 0 to 1
FOOT = 0.12  # the share of its height within which a histogram comes down to the axis
TREAD = 0.25  # the share of the line's colour that a row must hold along a bin


def as_histogram(scene: Scene, plot: Plot, trace: Trace) -> Trace:
    """The bins of a curve that climbs from the axis in steps of one width, else the same curve."""
    if trace.kind != "curve" or trace.style.patch or not plot.y or is_categorical(plot.x):
        return trace
    xs, ys = np.array([(mark.x, mark.y) for mark in trace.marks]).T
    floor = _floor(plot)
    if len(xs) < 2 * FEWEST_RISERS or floor - min(ys[0], ys[-1]) > FOOT * (floor - ys.min()):
        return trace
    lattice = _lattice(xs, ys)
    if lattice is None or ys.max() > floor + UPRIGHT:
        return trace
    first, width = lattice
    first -= (first - plot.box.left + 1) // width * width
    marks = []
    for left in np.arange(first, plot.box.right - width + 1, width).tolist():
        middle = left + width / 2
        traced = float(np.interp(middle, xs, ys)) if xs[0] <= middle <= xs[-1] else None
        top = _tread(scene, trace, left, width, floor - 2 if traced is None else traced)
        top = traced if top is None else top
        if top is not None and top < floor - 1:
            marks.append(Mark(middle, top, bar=Box(left, top, left + width, floor)))
    return replace(trace, kind="bars", marks=tuple(marks))


def _floor(plot: Plot) -> float:
    assert plot.y is not None
    is_scale = plot.y.axis.scale == "linear" and len(plot.y.axis.ticks) > 1
    return (
        min(Calibration(plot.y.axis).pixel(0.0), plot.box.bottom) if is_scale else plot.box.bottom
    )


def _lattice(xs: Array, ys: Array) -> tuple[float, float] | None:
    """A side of a bin and the width of all, if the path is of level treads and even risers."""
    across, up = np.abs(np.diff(xs)), np.abs(np.diff(ys))
    is_riser, is_tread = (
        (across <= UPRIGHT) & (up > 2 * UPRIGHT),
        up <= np.maximum(1.5, across / 20),
    )
    risers = ((xs[1:] + xs[:-1]) / 2)[is_riser]
    risers = risers[np.diff(risers, prepend=-np.inf) > NARROWEST]
    if len(risers) < FEWEST_RISERS or across[is_tread].sum() < 0.5 * across.sum():
        return None
    if len(np.unique((ys[1:][is_tread] / UPRIGHT).round())) < FEWEST_RISERS - 2:
        return None  # a square wave
    widths = np.diff(risers).min() * np.linspace(0.75, 1.35, 400)
    votes = np.exp(2j * np.pi * risers / widths[:, None]).mean(axis=1)
    best = int(np.abs(votes).argmax())
    if abs(votes[best]) < ON_LATTICE or np.median(np.diff(risers)) > 1.5 * widths[best]:
        return None
    return float(np.angle(votes[best]) / (2 * np.pi) * widths[best]), float(widths[best])


def _tread(scene: Scene, trace: Trace, left: float, width: float, near: float) -> float | None:
    """The height of the level stroke of the trace's colour that spans a bin, near a height."""
    inset = min(UPRIGHT, width / 3)
    window = Box(left + inset, near - 3, left + width - inset, near + 3)
    pixels = scene.pixels[window.slices()].astype(np.float32)
    if min(pixels.shape[:2]) < 1 or len(pixels) < 3:
        return None
    colors = np.median(pixels, axis=1)
    paper = colors[np.abs(colors - trace.style.color).sum(axis=1).argmax()]
    ink = np.array(trace.style.color) - paper
    shares = (colors - paper) @ ink / max(float(ink @ ink), 1)
    off_color = np.linalg.norm(colors - paper - shares[:, None] * ink, axis=1)
    shares = np.where(off_color < 0.2 * np.linalg.norm(ink), shares.clip(0), 0)
    if shares.max() < TREAD:
        return None
    return window.slices()[0].start + float(
        np.average(np.arange(len(shares)) + 0.5, weights=shares)
    )
