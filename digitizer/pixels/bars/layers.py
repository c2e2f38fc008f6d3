"""Tells apart the fills of area charts and of histograms that show through each other."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.bars.stand import INK, OVERSHOOT, Stand, apart, difference

LEAST_SHARE = 0.003  # of the plot area, for a colour to count as a fill
MOST_FILLS = 16
MOST_LAYERS = 5  # more translucent layers than this give blends that cannot be told apart
ONE_FILL = 9.0  # levels
GROUNDED = 0.85  # the share of its width along which an area rests on the baseline
_SHOWING_THROUGH = np.arange(0.15, 0.91, 0.025)  # 1 less the opacity of a layer
BACKGROUND, UNKNOWN = -1, -2


@dataclass(frozen=True, eq=False)
class Layer:
    """One series. For each column, the rows past the baseline where it ends and starts."""

    color: Array
    ends: Array
    starts: Array | None = None  # in a stack, above the first


def fill_colors(stand: Stand) -> Array:
    """The colours of the even patches of ink, the commonest first."""
    step = max(2, round((stand.rows * stand.columns) ** 0.5 / 150))
    span = stand.thickest_line + 1
    part = np.s_[stand.base : -span : step, :-span:step]
    samples = stand.pixels[part]
    even = apart(samples, stand.pixels[stand.base + span :: step, span::step]) < INK / 2
    colors = samples[even & (stand.votes[part] == 2)]
    fills: list[Array] = []
    while len(colors) > LEAST_SHARE * even.size and len(fills) < MOST_FILLS:
        codes = (colors >> 3).astype(np.int32) @ np.array([1024, 32, 1])
        color = np.median(colors[codes == np.bincount(codes).argmax()], axis=0)
        alike = apart(colors, color) <= ONE_FILL
        if alike.sum() <= LEAST_SHARE * even.size:
            break
        fills.append(color)
        colors = colors[~alike]
    return np.array(fills).reshape(-1, 3)


def labelled(stand: Stand, fills: Array) -> Array:
    """For each pixel past the baseline, the index of its fill, or `BACKGROUND` or `UNKNOWN`."""
    pixels = np.ascontiguousarray(stand.pixels[stand.base :])
    nearest = stand.contrast[stand.base :].copy()
    labels = np.full(nearest.shape, BACKGROUND, np.int8)
    for index, fill in enumerate(fills):
        distance = difference(pixels, fill)
        labels[distance < nearest] = index
        np.minimum(nearest, distance, out=nearest)
    labels[(nearest > 1.5 * INK) | (np.abs(stand.votes[stand.base :]) < 2)] = UNKNOWN
    return labels


def is_grounded(stand: Stand, labels: Array) -> bool:
    """Whether the fills rest on the baseline, unlike a band round a curve or a shaded level."""
    filled = (labels >= 0).sum(axis=0) > 3 * stand.thickest_line
    resting = labels[: 2 * stand.thickest_line].max(axis=0) >= 0
    return bool(filled.mean() > 0.15 and resting[filled].mean() > GROUNDED)


def overlapping(stand: Stand, fills: Array, labels: Array, keyed: Sequence[Array]) -> list[Layer]:
    """The translucent layers whose blends the fills are, if they are. `keyed` are the legend's."""
    pure = np.array(keyed) if len(keyed) > 1 else fills[_on_top(labels, len(fills))]
    if not 2 <= len(pure) <= MOST_LAYERS or apart(fills[:, None], pure).min(axis=1).max() < INK:
        return []
    sets = np.array(list(itertools.product((0, 1), repeat=len(pure))))[1:]
    count = len(pure)
    orders = (
        itertools.permutations(range(count)) if count < 4 else (range(count), range(count)[::-1])
    )
    trials = []
    for order in orders:
        blends = np.zeros((len(_SHOWING_THROUGH), len(sets), 3))
        for layer in order:
            over = _SHOWING_THROUGH[:, None, None] * blends + pure[layer] - stand.background
            blends = np.where(sets[:, layer, None], over, blends)
        trials.append(apart(blends[:, None], (fills - stand.background)[:, None]))
    misses = np.concatenate(trials)  # by trial, fill and set of layers
    best = misses[misses.min(axis=2).sum(axis=1).argmin()]
    if np.mean(best.min(axis=1) > INK) > 0.2:
        return []
    members = sets[best.argmin(axis=1)]
    if members.sum(axis=1).max() < 2:
        return []
    known = best.min(axis=1) <= INK
    return [
        Layer(color, _reach(labels, np.where(known, 2 * members[:, index] - 1, 0)))
        for index, color in enumerate(pure)
        if members[:, index].any()
    ]


def stacked(fills: Array, labels: Array) -> list[Layer]:
    """The fills as layers that lie on each other, from the baseline out."""
    sparse = labels[:, ::4]
    present = np.array([(sparse == index).sum(axis=0) for index in range(len(fills))])
    rows = np.arange(len(labels))[:, None]
    middles = np.array([((sparse == i) * rows).sum(axis=0) for i in range(len(fills))]) / (
        present + 1e-9
    )
    together = (present[:, None] > 2) & (present > 2)
    is_above = (together & (middles[:, None] > middles)).sum(axis=2) > together.sum(axis=2) / 2
    ranks = is_above.sum(axis=1).argsort(kind="stable").argsort()
    layers: list[Layer] = []
    for index in ranks.argsort():
        ends = _reach(labels, np.where(ranks <= ranks[index], 1, -1))
        starts = layers[-1].ends if layers else None
        layers.append(
            Layer(fills[index], ends if starts is None else np.maximum(ends, starts), starts)
        )
    return layers


def _on_top(labels: Array, count: int) -> Array:
    """The fills that are the outermost in some columns. A blend is only where layers tie."""
    filled = labels[:-OVERSHOOT] >= 0
    solid = filled[:-3] & (labels[: -OVERSHOOT - 3] == labels[3:-OVERSHOOT])
    columns = np.flatnonzero(solid.any(axis=0))
    tops = labels[len(solid) - 1 - solid[::-1, columns].argmax(axis=0), columns]
    counts = np.bincount(tops, minlength=count)
    areas = np.bincount(labels[::3, ::3][labels[::3, ::3] >= 0], minlength=count)
    return np.flatnonzero(
        (counts > 0.04 * len(columns)) & (counts / counts.sum().clip(1) > 0.3 * areas / areas.sum())
    )


def _reach(labels: Array, votes: Array) -> Array:
    """Where the fills that vote 1 end in each column: the middle of any line along their edge."""
    totals = np.cumsum(np.r_[votes, 0, -1].astype(np.int8)[labels], axis=0, dtype=np.int16)
    peaks = totals.max(axis=0)
    first, last = totals.argmax(axis=0), len(totals) - 1 - totals[::-1].argmax(axis=0)
    return np.where(peaks > 0, 1 + (first + np.minimum(last, first + 5)) / 2, 0.0)
