"""Labels that lie on no straight scale as they stand: rounded ones, and those of a bent axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from digitizer.geometry import Array
from digitizer.model import Tick
from digitizer.scales.fitting import Fit, least_squares
from digitizer.scales.numerals import Numeral, tidy

SLIGHT_ROUNDING = 0.12  # of the step: 0.33 0.67 1.00 is a scale, but 1 2 3 5 is not
STEPS_IN_A_DECADE = 24  # text-less ticks that keep a straight run within 0.1% of a bent one


def unevenness(pixels: Array) -> float:
    """How far the places stray from even steps between the outer two."""
    return float(np.abs(pixels - np.linspace(pixels[0], pixels[-1], len(pixels))).max())


def is_symmetric_log(values: Sequence[float]) -> bool:
    """Whether the values are zero and powers of ten, with no power left out on either side."""
    steps = [abs(math.log10(b / a)) for a, b in pairwise(values) if a * b > 0]
    return 0 in values and len(steps) >= 2 and all(math.isclose(step, 1) for step in steps)


def unrounded(pixels: Array, numerals: Sequence[Numeral], tolerance: float) -> Fit | None:
    """The linear scale whose even ticks print as these labels: `68 70 72 75`, or `1k 1k 2k`."""
    if len(pixels) < 3 or unevenness(pixels) > tolerance:
        return None
    printed = np.array([numeral.value for numeral in numerals])
    slack = np.array([numeral.grain for numeral in numerals]) * 0.5001
    counts, weights = np.arange(len(printed)), np.ones(len(printed))
    step, first = least_squares(counts, printed, weights)
    if not step:
        return None
    decade = 10.0 ** math.floor(math.log10(abs(step)))
    trials = [
        (round_step, (round(first / round_step) + shift) * round_step)
        for round_step in (math.copysign(size * decade, step) for size in (1.25, 2, 2.5, 5))
        for shift in (0, -1, 1)
    ]
    if slack.max() <= SLIGHT_ROUNDING * abs(step):
        trials.append((step, first))
    for step, first in trials:
        values = first + step * counts
        if (np.abs(values - printed) <= slack).all():
            chosen = (replace(n, value=tidy(v)) for n, v in zip(numerals, values, strict=True))
            return Fit(
                "linear", *least_squares(values, pixels, weights), tuple(chosen), len(pixels)
            )
    return None


def logit_ticks(fit: Fit, ticks: Sequence[Tick]) -> list[Tick]:
    """The ticks, and enough text-less ones to follow a logit scale well past the outer labels."""
    step = abs(fit.slope) / STEPS_IN_A_DECADE
    labelled = np.array([tick.pixel for tick in ticks])
    places = np.arange(labelled.min() - 30 * step, labelled.max() + 30 * step, step)[:1000]
    between = [p for p in places.tolist() if np.abs(labelled - p).min() > step / 4]
    return sorted([*ticks, *(Tick("", fit.value(p), p) for p in between)], key=lambda t: t.pixel)


def bent_ticks(ticks: Sequence[Tick], values: Sequence[float]) -> list[Tick]:
    """The ticks of a monotone axis, with text-less ones along each stretch that spans a decade."""
    filled = [ticks[0]]
    for (before, low), (after, high) in pairwise(zip(ticks, values, strict=True)):
        if low * high > 0 and math.isclose(abs(math.log10(high / low)), 1):
            for share in (np.arange(1, STEPS_IN_A_DECADE) / STEPS_IN_A_DECADE).tolist():
                pixel = before.pixel + share * (after.pixel - before.pixel)
                filled.append(Tick("", low * (high / low) ** share, pixel))
        filled.append(after)
    return filled
