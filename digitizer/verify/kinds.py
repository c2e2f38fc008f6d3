"""Recognizes charts that have axes and lines but are not x-y charts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from digitizer.colors import is_grey
from digitizer.findings import Contents, Rule, Scene, Trace
from digitizer.geometry import Box
from digitizer.model import PanelWarning

_LEAST_CONTOURS, _LEAST_GRID_LINES, _LEAST_BOXES = 5, 8, 2
_MOST_RULES = 80


def unless_unsupported(contents: Contents, box: Box, scene: Scene, has_legend: bool) -> Contents:
    """The contents, or else nothing but a warning that says what kind of chart this is."""
    curves = [] if has_legend else [trace for trace in contents.traces if trace.kind == "curve"]
    if _are_contours(curves, box, scene.text_height):
        kind = "a contour plot"
    elif _are_slanted_grid(curves, box):
        kind = "a 3D or polar plot"
    elif _boxes_on_stems(scene, box) >= _LEAST_BOXES:
        kind = "a box plot"
    else:
        return contents
    message = f"this looks like {kind}, which cannot be read; --crop can choose another part"
    return Contents(warnings=(PanelWarning("unsupported-chart", message, box),))


def _are_contours(curves: Sequence[Trace], box: Box, unit: float) -> bool:
    """Many curves that start at different places on the frame, and seldom cross the whole plot."""
    if len(curves) < _LEAST_CONTOURS:
        return False
    ends = np.array([[(mark.x, mark.y) for mark in (c.marks[0], c.marks[-1])] for c in curves])
    on_side = np.abs(ends[..., [0, 1, 0, 1]] - box) < unit / 2
    is_closed = np.abs(ends[:, 0] - ends[:, 1]).max(axis=1) < unit / 2
    is_arch = (on_side[:, 0] & on_side[:, 1])[:, :3].any(axis=1)  # peaks do stand on the bottom
    crosses = on_side[..., 0].any(axis=1) & on_side[..., 2].any(axis=1)
    is_cut = is_closed | on_side.any(axis=2).all(axis=1)
    starts = np.abs(ends[:, None, 0] - ends[:, 0]).max(axis=2) < unit / 2
    is_apart = starts.sum(axis=1) == 1
    return bool(
        is_cut.mean() > 0.6
        and (is_closed | is_arch).any()
        and crosses.mean() < 0.3
        and is_apart.mean() > 0.7
    )


def _are_slanted_grid(curves: Sequence[Trace], box: Box) -> bool:
    """Many grey lines of one or two straight segments, which start and end all over the plot."""
    lines = [curve for curve in curves if len(curve.marks) in (2, 3) and is_grey(curve.style.color)]
    if len(lines) < max(_LEAST_GRID_LINES, 0.7 * len(curves)):
        return False
    spans = np.array(
        [sorted(mark.x for mark in line.marks)[:: len(line.marks) - 1] for line in lines]
    )
    return len(np.unique(np.round(20 * spans / box.width), axis=0)) >= len(lines) / 3


def _boxes_on_stems(scene: Scene, box: Box) -> int:
    """How many pairs of like sides have a stem leaving from their middle at both ends."""
    slack = scene.text_height / 3
    count = 0
    for level, (low, high) in ((False, (box.left, box.right)), (True, (box.top, box.bottom))):
        across = box.width if level else box.height
        near, far = (box.left, box.right) if level else (box.top, box.bottom)
        rules = [
            rule
            for rule in scene.rules
            if rule.level == level
            and low < rule.at < high
            and near < rule.start < rule.end < far
            and scene.text_height < rule.length < 0.8 * across
        ][:_MOST_RULES]
        count += len(
            {
                round(one.at + other.at)
                for one, other in combinations(rules, 2)
                if _is_box(one, other, rules, slack)
            }
        )
    return count


def _is_box(one: Rule, other: Rule, rules: Sequence[Rule], slack: float) -> bool:
    if max(abs(one.start - other.start), abs(one.end - other.end)) > slack:
        return False
    stems = [rule for rule in rules if abs(2 * rule.at - one.at - other.at) < slack]
    return (
        abs(one.at - other.at) > 2 * slack
        and any(abs(stem.end - one.start) < slack for stem in stems)
        and any(abs(stem.start - one.end) < slack for stem in stems)
    )
