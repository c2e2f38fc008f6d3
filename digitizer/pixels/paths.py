"""Finds the best path from left to right through each of several maps of evidence."""

from __future__ import annotations

import numpy as np

from digitizer.geometry import Array


def best_paths(across: Array, upright: Array) -> list[Array]:
    """For each map, the (column, row) cells of its cheapest path, which may start and end anywhere.

    Both arrays are columns × maps × rows. `across` is the cost of entering a cell from the left,
    negative where there is evidence; `upright` is the cost of passing it upwards or downwards.
    """
    # No path gains by going beyond the evidence.
    seen = np.flatnonzero(across.min(axis=(1, 2)) < 0)
    if not len(seen):
        return [np.zeros((0, 2), int)] * across.shape[1]
    across, upright = (costs[seen[0] : seen[-1] + 1] for costs in (across, upright))
    # A diagonal stroke may be climbed in either of the columns that it joins.
    climb = np.zeros(upright.shape, np.float32)
    np.minimum(upright[1:], upright[:-1], out=climb[1:])
    np.cumsum(climb, axis=2, out=climb)
    totals = across.copy()
    for before, height, total in zip(totals, climb[1:], totals[1:], strict=False):
        before = np.minimum(before, 0)
        down = np.minimum.accumulate(before - height, axis=1) + height
        up = np.minimum.accumulate((before + height)[:, ::-1], axis=1)[:, ::-1] - height
        total += np.minimum(down, up)
    corner = np.array([seen[0], 0])
    return [_traced_back(totals[:, k], climb[:, k]) + corner for k in range(across.shape[1])]


def _traced_back(totals: Array, climb: Array) -> Array:
    column = int(totals.min(axis=1).argmin())
    row = int(totals[column].argmin())
    if totals[column, row] >= 0:
        return np.zeros((0, 2), int)
    cells = [(column, row)]
    while column:
        costs = totals[column - 1] + np.abs(climb[column] - climb[column, row])
        source = int(costs.argmin())
        if costs[source] >= 0:
            break
        step = 1 if source > row else -1
        cells += [(column, between) for between in range(row + step, source, step)]
        column, row = column - 1, source
        cells.append((column, row))
    return np.array(cells[::-1])
