"""Measures the error bars on markers."""

from __future__ import annotations

from itertools import product

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.ink import FAINTEST_INK, Ink, sample
from digitizer.pixels.shades import coverage

_STEP = 0.5
_BREAK = 2.0  # pixels of paper that end an error bar
_LIKELY = 90.0  # the mean of the whisker map on an error bar
_DIRECTIONS = np.array([[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]])


def whisker_ends(ink: Ink, centres: Array, size: float) -> Array:
    """For each marker, where its bars end to the left, right, top and bottom. NaN for none."""
    whisker = ink.part(ink.maps.whisker)
    starts = centres[:, None, None] + _DIRECTIONS[:, None] * (size / 2 + np.arange(1.0, 4))[:, None]
    likely = sample(whisker, starts).max(axis=2) > _LIKELY
    ends = np.full((len(centres), 4), np.nan)
    for pair in (slice(0, 2), slice(2, 4)):
        # Error bars belong to a series as a whole: a few hits are other ink.
        if likely[:, pair].any(axis=1).mean() < 0.25:
            continue
        for row in np.flatnonzero(likely[:, pair].any(axis=1)):
            choices = [_stops(ink, centres[row], way, size) for way in _DIRECTIONS[pair]]
            ends[row, pair] = centres[row, pair.start // 2] + _likeliest(*choices) * (-1, 1)
    return ends


def _stops(ink: Ink, centre: Array, way: Array, size: float) -> list[float]:
    """How far from the centre a bar may end: at any cap on it, or else where its ink ends."""
    reach = np.arange(size / 2, max(ink.shape), _STEP)
    places = centre + reach[:, None] * way
    reach = reach[((places >= 0) & (places < ink.shape[::-1])).all(axis=1)]
    places, aside = places[: len(reach)], way[::-1]
    stem = places + np.array([0, -0.7, 0.7])[:, None, None] * aside
    likely = sample(ink.part(ink.maps.whisker), places)
    contrast = sample(ink.contrast, stem).max(axis=0, initial=0)
    if len(reach) < 6:
        return []
    on = contrast > max(0.45 * np.percentile(contrast[2:8], 30), FAINTEST_INK)
    covered = np.maximum(likely, sample(ink.part(ink.maps.line), places)) > _LIKELY / 2
    length = _unbroken(on & (covered | _under_marker(ink, places, size)))
    while length and likely[length - 1] < _LIKELY / 2:
        length -= 1
    if length < 2 or likely[:length].mean() < _LIKELY / 1.5:
        return []

    tint = np.median(sample(ink.tint, places[: min(length, 12)]), axis=0)
    sides = (
        places[: length + 4] + np.array([-1, 1])[:, None, None] * max(2.2, 0.2 * ink.unit) * aside
    )
    cap = coverage(sample(ink.tint, sides), 1.3 * tint).min(axis=0)
    cap *= sample(ink.part(ink.maps.whisker), sides).min(axis=0) > _LIKELY / 2
    cap[:2] = 0
    edges = np.flatnonzero(np.diff(cap > 0.3, prepend=False, append=False)).reshape(-1, 2)
    caps = [float(np.average(reach[a:b], weights=cap[a:b])) for a, b in edges]
    own = np.flatnonzero(coverage(sample(ink.tint, places[:length]), tint) > 0.5)
    return caps or [float(reach[own[-1] if len(own) else length - 1])]


def _under_marker(ink: Ink, places: Array, size: float) -> Array:
    spots = ink.maps.spots
    centres = spots.centres[spots.scores > 0.3] - ink.origin
    if len(places):
        low, high = places.min(axis=0) - size, places.max(axis=0) + size
        centres = centres[((centres > low) & (centres < high)).all(axis=1)]
    return (np.abs(places[:, None] - centres).max(axis=2) < 0.7 * size).any(axis=1)  # type: ignore[no-any-return]


def _unbroken(on: Array) -> int:
    """How many samples there are up to the first break."""
    inked = np.r_[0, np.flatnonzero(on) + 1]
    breaks = np.flatnonzero(np.diff(inked) > _BREAK / _STEP + 1)
    return int(inked[breaks[0] if len(breaks) else -1])


def _likeliest(one_way: list[float], other_way: list[float]) -> Array:
    """Where bars overlap and offer several caps, the pair that is most nearly symmetric."""
    if not one_way or not other_way:
        return np.array([way[0] if way else np.nan for way in (one_way, other_way)])

    def oddness(pair: tuple[tuple[int, float], ...]) -> float:
        (skipped, length), (other_skipped, other_length) = pair
        return abs(np.log(length / other_length)) + 0.05 * (skipped + other_skipped)  # type: ignore[no-any-return]

    best = min(product(enumerate(one_way), enumerate(other_way)), key=oddness)
    return np.array([length for _, length in best])
