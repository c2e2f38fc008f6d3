"""Series that are drawn with straight strokes alone: dashes as markers, and impulses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from digitizer.vector.drafts import Draft
from digitizer.vector.frame import Frame
from digitizer.vector.looks import Look
from digitizer.vector.markers import Marker
from digitizer.vector.places import near_pairs
from digitizer.vector.shapes import TOUCHING, Shape

FEWEST_STICKS = 8  # fewer are notes or stray ticks
LONGEST_MARKER = 2.0  # text heights


def without_caps(loose: Sequence[Shape], stems: Sequence[Shape]) -> list[Shape]:
    """Drops the strokes that lie across an end of another, or at whose middle another ends."""
    if not loose:
        return []
    ends = np.array([end for stem in stems for end in (stem.box[:2], stem.box[2:])])
    centres = np.array([stem.box.centre for stem in loose])
    caps = {
        loose[here]
        for here, there in zip(*near_pairs(centres, ends, TOUCHING), strict=True)
        if loose[here].is_level != stems[there // 2].is_level
    }
    return [stem for stem in loose if stem not in caps]


def split_sticks(
    loose: Sequence[Shape], frame: Frame
) -> tuple[list[Draft], list[Shape], list[Shape]]:
    """The series, the strokes in numbers that make none, and the few that may be lines."""
    groups: dict[object, list[Shape]] = defaultdict(list)
    for stem in loose:
        groups[stem.stroke, stem.is_level].append(stem)
    drafts, unexplained, few = [], [], []
    for group in groups.values():
        short = [stem for stem in group if not frame.spans(stem.box, stem.is_level)]
        if len(short) < FEWEST_STICKS or _are_ticks(short):
            few += group
        elif draft := _as_markers(short, frame) or _as_impulses(short, frame):
            drafts.append(draft)
        else:
            unexplained += short
    return drafts, unexplained, few


def _are_ticks(sticks: Sequence[Shape]) -> bool:
    """The ticks of an axis within the plot, or a rug: a few sizes, on a few lines."""
    along = 0 if sticks[0].is_level else 1
    return len({(round(s.box[along]), round(s.box[along + 2])) for s in sticks}) <= 4


def _as_markers(sticks: Sequence[Shape], frame: Frame) -> Draft | None:
    sizes = [stick.size for stick in sticks]
    if np.ptp(sizes) > TOUCHING or sizes[0] > LONGEST_MARKER * frame.text_height:
        return None
    first = sticks[0]
    marker = Marker(*first.box.centre, "other", first.size, None, first.stroke, (first,))
    return Draft("points", Look(marker), np.array([stick.box.centre for stick in sticks]))


def _as_impulses(sticks: Sequence[Shape], frame: Frame) -> Draft | None:
    """Upright strokes that all rise from, or hang from, one height."""
    foot = frame.zero(level=True)
    foot = frame.box.bottom if foot is None else min(foot, frame.box.bottom)
    boxes = sorted(stick.box.intersection(frame.window(stick)) for stick in sticks)
    ends = np.array([sorted((b.top, b.bottom), key=lambda y: abs(y - foot)) for b in boxes])
    if not all(stick.is_upright for stick in sticks) or np.abs(ends[:, 0] - foot).max() > 1:
        return None
    points = np.column_stack([[box.left for box in boxes], ends[:, 1]])
    bars = tuple(box.grown(sticks[0].width / 2, 0) for box in boxes)
    return Draft("bars", Look(line=sticks[0]), points, bars=bars)
