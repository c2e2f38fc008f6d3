"""Some programs cut every fill into triangles. These are not markers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitizer.geometry import Box
from digitizer.sources.drawing import Path, Subpath


def without_meshes(paths: Sequence[Path]) -> list[Path]:
    """Joins the two halves of each rectangle, and drops other meshes, whose edges are stroked."""
    runs: list[list[Path]] = []
    for path in paths:
        if runs and any(_adjoin(path, other) for other in runs[-1][-2:]):
            runs[-1].append(path)
        else:
            runs.append([path])
    return [path for run in runs for path in (run if len(run) == 1 else _rectangles(run))]


def _corners(path: Path) -> set[tuple[float, ...]]:
    return {tuple(point) for point in path.parts[0].points.round(1).tolist()}


def _adjoin(one: Path, other: Path) -> bool:
    if any(
        p.stroke or len(p.parts) > 1 or len(p.parts[0].points) not in (3, 4) for p in (one, other)
    ):
        return False
    these, those = _corners(one), _corners(other)
    return one.fill == other.fill and len(these) <= 3 and len(these & those) in (1, 2)


def _rectangles(triangles: Sequence[Path]) -> list[Path]:
    rectangles = []
    for one, other in zip(triangles[::2], triangles[1::2], strict=False):
        corners = _corners(one) | _corners(other)
        if len(corners) != 4 or any(len(set(column)) != 2 for column in zip(*corners, strict=True)):
            return []
        box = Box.around([one.box, other.box])
        points = np.array(box)[[0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 2)
        rectangles.append(replace(one, parts=(Subpath(points, True, False),), box=box))
    return rectangles
