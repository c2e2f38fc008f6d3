"""Pairs the things of two lists at the least cost."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from digitizer.geometry import Array


def assign(costs: Sequence[Sequence[float]] | Array, limit: float) -> dict[int, int]:
    """The column of each row, none used twice. A row stays alone rather than cost `limit`."""
    table = np.minimum(np.asarray(costs, dtype=float), limit)
    if not table.size:
        return {}
    best = {row: int(table[row].argmin()) for row in range(len(table)) if table[row].min() < limit}
    if len(set(best.values())) == len(best):
        return best
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    pairs = zip(*linear_sum_assignment(table), strict=True)
    return {int(row): int(column) for row, column in pairs if table[row, column] < limit}
