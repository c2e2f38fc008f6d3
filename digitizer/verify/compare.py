"""Compares a redrawn reading with the picture, both ways."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.findings import Contents, Plot, Scene, Trace
from digitizer.geometry import Array, Box, Mask
from digitizer.perception.maps import InkMaps
from digitizer.pixels.dashes import along
from digitizer.pixels.ink import FAINTEST_INK, LIKELY, Ink, sample
from digitizer.verify.redraw import pieces_of, places_of, redrawn, redrawn_guide

_PLAIN_MARKER = 0.45  # the score of a spot that a reading must account for


@dataclass(frozen=True)
class Gap:
    """Where a reading and the picture disagree, and by what share of the whole."""

    share: float = 0.0
    box: Box | None = None


@dataclass(frozen=True)
class Comparison:
    unexplained: Gap  # ink that no series accounts for
    unsupported: Gap  # readings with no ink under them
    guessed: Gap  # readings under other ink

    @property
    def misfit(self) -> float:
        return self.unexplained.share + self.unsupported.share + self.guessed.share / 4


def compare(
    scene: Scene, maps: InkMaps, plot: Plot, contents: Contents, covered: Sequence[Box]
) -> Comparison:
    ink = Ink(scene, maps, plot.box.grown(scene.text_height), [box.grown(2) for box in covered])
    explained = ink.covered | ~_inside(ink, plot.box.grown(-2))
    for trace in contents.traces:
        explained |= redrawn(ink, trace)
    for guide in contents.guides:
        explained |= redrawn_guide(ink, guide)
    traces = [trace for trace in contents.traces if trace.kind != "bars"]
    checks = [_checked(ink, trace) for trace in traces]
    count = max(len(contents.traces), 1)
    return Comparison(
        _worse(_stray_lines(ink, plot, explained, count), _stray_markers(ink, plot, contents)),
        _summed(ink, [(places, bare) for places, bare, _ in checks], count),
        _summed(ink, [(places, guessed) for places, _, guessed in checks], count),
    )


def _inside(ink: Ink, box: Box) -> Mask:
    inside = np.zeros(ink.shape, bool)
    inside[ink.local(box).slices()] = True
    return inside


def _stray_lines(ink: Ink, plot: Plot, explained: Mask, series: int) -> Gap:
    """Lines and bars that nothing explains, as a share of series that cross the whole plot."""
    lines = (ink.part(ink.maps.line) > LIKELY) & (ink.peak > 2 * FAINTEST_INK)
    stray = ((lines | (ink.part(ink.maps.bar) > LIKELY)) & ~explained).view(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(stray)
    stats = stats[1:][np.hypot(*stats[1:, 2:4].T) > ink.unit]
    if not len(stats):
        return Gap()
    lengths = np.hypot(*stats[:, 2:4].T)
    x, y, width, height = stats[lengths.argmax(), :4].tolist()
    box = Box(x, y, x + width, y + height).moved(*ink.origin)
    return Gap(float(lengths.sum()) / plot.box.width / series, box)


def _stray_markers(ink: Ink, plot: Plot, contents: Contents) -> Gap:
    spots = ink.maps.spots
    inside = _inside(ink, plot.box) & ~ink.covered & (ink.part(ink.maps.text) < LIKELY)
    for trace in contents.traces:
        if trace.kind == "points":
            for x, y in places_of(ink, trace):
                inside[Box(x, y, x, y).grown(max(1.5, trace.style.size / 4)).slices()] = False
    centres = spots.centres[spots.scores > _PLAIN_MARKER] - ink.origin
    centres = centres[((centres > 0) & (centres < ink.shape[::-1])).all(axis=1)]
    stray = centres[inside[centres[:, 1].astype(int), centres[:, 0].astype(int)]]
    # A curve has no points to count, so it weighs as a usual series of markers does.
    read = sum(20 if trace.kind == "curve" else len(trace.marks) for trace in contents.traces)
    return Gap(len(stray) / max(read + len(stray), 1), _around(ink, stray))


def _checked(ink: Ink, trace: Trace) -> tuple[Array, Mask, Mask]:
    """Places on a series, which of them have no ink, and which are hidden."""
    inferred = np.array([mark.origin == "inferred" for mark in trace.marks])
    marks = places_of(ink, trace)
    if trace.kind == "points":
        offsets = 0.4 * trace.style.size * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
        return (
            marks,
            sample(ink.peak, marks[:, None] + offsets).max(axis=1) < FAINTEST_INK,
            inferred,
        )
    places = np.vstack([along(piece, 2.0) for piece in pieces_of(ink, trace)])
    bare = sample(ink.peak, places) < FAINTEST_INK
    if trace.style.line != "solid":
        gap = np.ones((1, round(0.75 * ink.unit)), np.uint8)
        bare = cv2.morphologyEx(bare.view(np.uint8)[None], cv2.MORPH_OPEN, gap)[0] > 0
    order = np.argsort(marks[:, 0])
    return places, bare, np.interp(places[:, 0], marks[order, 0], inferred[order]) > 0.5


def _summed(ink: Ink, checks: Sequence[tuple[Array, Mask]], series: int) -> Gap:
    """Each series weighs the same, however long it is."""
    if not checks:
        return Gap()
    places, worst = max(checks, key=lambda check: check[1].mean())
    return Gap(sum(float(bad.mean()) for _, bad in checks) / series, _around(ink, places[worst]))


def _around(ink: Ink, places: Array) -> Box | None:
    if not len(places):
        return None
    low, high = places.min(axis=0) + ink.origin, places.max(axis=0) + ink.origin
    return Box(*low.tolist(), *high.tolist()).grown(ink.unit / 2)


def _worse(one: Gap, other: Gap) -> Gap:
    return Gap(one.share + other.share, max(one, other, key=lambda gap: gap.share).box)
