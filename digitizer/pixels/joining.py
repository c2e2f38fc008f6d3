"""Decides which lines only join markers, and so which markers and lines make each series."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from digitizer.findings import Key
from digitizer.geometry import Array, Box, Mask
from digitizer.pixels.dashes import along
from digitizer.pixels.grouping import Group, split_by_form
from digitizer.pixels.ink import Ink
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.markers import BOLDER, Markers
from digitizer.pixels.shades import distances, shade_of

_SAME_HUE = 2.5
_SURE_SCORE = 0.65
_PLAIN_SCORE = 0.55  # of markers that stand without the legend's word for them


@dataclass(eq=False)
class Chain:
    """The markers of one series, and the lines that join them."""

    markers: Markers
    keys: list[Key]
    lines: list[StyledLine] = field(default_factory=list)


def join(
    ink: Ink, box: Box, groups: list[Group], lines: list[StyledLine]
) -> tuple[list[Chain], list[StyledLine]]:
    """The series of markers, and the lines that are curves in their own right."""
    if not groups:
        return [], lines
    every = np.vstack([np.c_[group.markers.centres, group.markers.sizes] for group in groups])
    joining: dict[Group, list[StyledLine]] = {group: [] for group in groups}
    curves = []
    for line in lines:
        ends = _ends_at_markers(ink, line, every, box)
        worth = [_worth(line, group, ends) for group in groups]
        if max(worth) > 0:
            joining[groups[int(np.argmax(worth))]].append(line)
        else:
            curves.append(line)
    chains = [
        chain
        for group, joined in joining.items()
        if (real := group if joined else _off_curves(group, curves))
        for chain in _chains(real, joined)
    ]
    return chains, curves


def riders(line: StyledLine, markers: Markers) -> Mask:
    """Which markers a line runs through or up to."""
    points = along(line.line.points, 2.0)
    nearest = distances(markers.centres, points).min(axis=1)
    to_end = distances(markers.centres, points[[0, -1]]).min(axis=1)
    reach = markers.sizes / 2 + 1
    return np.asarray(
        (nearest < reach) | (to_end < reach + 3 + line.dashes.gap + markers.sizes / 4)
    )


def _ends_at_markers(ink: Ink, line: StyledLine, every: Array, box: Box) -> int:
    """How many of a line's two ends are at a marker or cut off by the frame."""
    ends = line.line.points[[0, -1]]
    slack = 3 + line.dashes.gap + ink.unit / 3
    at_marker = (distances(ends, every[:, :2]) < 0.75 * every[:, 2] + slack).max(axis=1)
    at_frame = np.array([not box.grown(-3).contains(*end) for end in ends])
    return int((at_marker | at_frame).sum()) if at_marker.any() else 0


def same_hue(line: StyledLine, markers: Markers) -> bool:
    shades = shade_of(np.array([line.line.tint, np.median(markers.tints, axis=0)]))
    return bool(np.linalg.norm(shades[0, :3] - shades[1, :3]) < _SAME_HUE)


def _worth(line: StyledLine, group: Group, ends: int) -> float:
    """How well a line does as the one that joins a group's markers; 0 if it cannot be."""
    if np.median(group.markers.sizes) < BOLDER * line.line.width:
        return 0.0
    on = riders(line, group.markers)
    support = float(group.markers.scores[on].sum())
    shows_marker = any(key.style.marker for key in group.keys)
    if shows_marker and line.key and line.key.style.line and not line.key.style.marker:
        return 0.0  # the legend lists this line apart
    if any(key in line.keys and key.style.marker and key.style.line for key in group.keys):
        return 1 + support + (line.key in group.keys)
    is_plain = shows_marker or support > _PLAIN_SCORE * on.sum()
    if is_plain and same_hue(line, group.markers):
        # A line that runs on past its markers is a fit, or a curve whose kinks pass for markers.
        from_end_to_end = ends == 2 and on.sum() >= 2 - shows_marker
        is_threaded = on.sum() >= 5 - 2 * ends and _spread(line, group.markers.centres[on]) > 0.6
        is_threaded &= bool(ends or shows_marker or not line.key)
        return support + 0.1 if from_end_to_end or is_threaded else 0.0
    is_threaded = is_plain and ends == 2 and on.sum() >= 3 and on.mean() > 0.5
    return support / 2 if is_threaded and not line.key else 0.0


def _spread(line: StyledLine, centres: Array) -> float:
    return float(np.ptp(centres[:, 0])) / len(line.line.x) if len(centres) else 0.0


def _off_curves(group: Group, curves: list[StyledLine]) -> Group | None:
    """Less the corners, dots and crossings of curves, which pass for markers."""
    markers = group.markers
    has_curve = any(curve.key in group.keys for curve in curves)
    if any(key.style.marker for key in group.keys) and not has_curve:
        return group
    if (
        len(curves) > 1
        and (np.sum([riders(curve, markers) for curve in curves], axis=0) > 1).mean() > 0.7
    ):
        return None
    alike = [curve for curve in curves if same_hue(curve, markers)]
    on_curve = np.any(
        [np.zeros(len(markers)), *(riders(curve, markers) for curve in alike)], axis=0
    )
    is_bold = np.median(markers.sizes) > 2.5 * max((curve.line.width for curve in alike), default=0)
    is_sure = is_bold and len(markers) >= 3 and np.median(markers.scores) > _SURE_SCORE
    is_line_key = bool(group.keys) and all(
        key.style.line and not key.style.marker for key in group.keys
    )
    if (on_curve.mean() > 0.6 or has_curve or is_line_key) and not is_sure:
        return None
    return group if np.percentile(markers.scores, 70) > _PLAIN_SCORE else None


def _chains(group: Group, lines: list[StyledLine]) -> list[Chain]:
    """A group is several series where several lines run through it side by side."""
    lines = sorted(lines, key=lambda line: -len(line.line.x))
    taken = np.zeros(len(group.markers), bool)
    mains: list[tuple[StyledLine, Mask]] = []
    for line in lines:
        on = riders(line, group.markers)
        beside = all(
            len(np.intersect1d(line.line.x, m.line.x)) > len(line.line.x) / 2 for m, _ in mains
        )
        if beside and (on & ~taken).sum() >= 2 and len(line.line.x) > 0.4 * len(lines[0].line.x):
            mains.append((line, on))
            taken |= on
    one_key = len(group.keys) == 1 and len({bool(line.dashes.gap) for line, _ in mains}) == 1
    if len(mains) < 2 or (one_key and taken.mean() < 0.85):
        is_one = taken.mean() > 0.85 or (len(group.keys) == 1 and group.keys[0].style.marker)
        parts = [group] if is_one else split_by_form(group)
        return [
            Chain(part.markers, part.keys, [line for line in lines if _leads(line, part, parts)])
            for part in parts
        ]
    return [Chain(group.markers[on], group.keys, [line]) for line, on in mains]


def _leads(line: StyledLine, part: Group, parts: list[Group]) -> bool:
    return len(parts) == 1 or part is max(parts, key=lambda part: riders(line, part.markers).sum())
