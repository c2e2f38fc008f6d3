"""From an axis's labels to its scale: linear, log, date, category or other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import time
from itertools import pairwise

import numpy as np

from digitizer.calibration import from_days
from digitizer.geometry import Array
from digitizer.model import Axis, ScaleKind, Tick, Value
from digitizer.scales.dates import read_dates
from digitizer.scales.fitting import Fit, fit_line
from digitizer.scales.labels import Doubt, Label, Scale
from digitizer.scales.logarithmic import (
    decade_from_marks,
    has_log_marks,
    locked_on,
    with_leading_digits,
)
from digitizer.scales.numerals import MENDED, Numeral, in_one_unit, numerals, readings, tidy
from digitizer.scales.uneven import bent_ticks, evenly_spaced, logit_ticks, unrounded

SURE = 0.9  # the confidence from which a label is believed against its neighbours
MOST_LABELS = 120
MONTH_SLACK = 1.6  # days by which months that are drawn equally long miss a true scale of time


@dataclass(frozen=True, slots=True)
class _Candidate:
    fit: Fit
    kind: ScaleKind
    unit: str | None = None
    doubts: tuple[Doubt, ...] = ()


def read_scale(
    labels: Sequence[Label],
    marks: Sequence[float] = (),
    kind: ScaleKind | None = None,
    note: str = "",
) -> Scale | None:
    """The scale of labels that are in order of their pixels.

    `marks` are the places of all ticks or grid lines, labelled or not. `kind` allows only that
    kind of scale. `note` is text at the axis's end, which may complete dates.
    """
    if not 0 < len(labels) <= MOST_LABELS:
        return None
    if kind == "category":
        return _categories(labels)
    places = np.array(sorted(marks))
    best = _best_candidate(labels, places, kind, note)
    if best and (kind not in (None, "other") or _outvotes_the_rest(best, labels)):
        return _straight(best, labels)
    if kind not in (None, "other"):
        return None
    bent = _bent(labels)
    if kind == "other" or (bent and not _in_slots(labels)):
        return bent
    if best and len(best.fit.inliers) >= max(3, len(labels) / 2) and not _all_sure(labels):
        return bent and _categories(labels) or _straight(best, labels, contested=True)
    return _categories(labels)


def agreeing_labels(labels: Sequence[Label]) -> list[int]:
    """The most labels that lie on one straight scale, of a row that may hold several axes."""
    best = _best_candidate(labels[:MOST_LABELS], np.empty(0), None, "")
    return best.fit.inliers if best else []


def multiplied(axis: Axis, factor: float, offset: float) -> Axis:
    """The axis with the multiplier and offset from its end applied."""
    ticks = (
        replace(tick, value=tidy(tick.value * factor + offset))
        if isinstance(tick.value, float)
        else tick
        for tick in axis.ticks
    )
    return replace(axis, ticks=tuple(ticks))


def _best_candidate(
    labels: Sequence[Label], marks: Array, kind: ScaleKind | None, note: str
) -> _Candidate | None:
    pixels = np.array([label.pixel for label in labels])
    tolerances = np.array([label.tolerance for label in labels])
    found = _dated(labels, pixels, tolerances, note) if kind in (None, "date") else []
    options, unit = in_one_unit([readings(label.text, label.guesses) for label in labels])
    if kind in (None, "linear"):
        found += [_Candidate(fit, "linear", unit) for fit in _linear(options, pixels, tolerances)]
    if any(_is_through_zero(candidate.fit) for candidate in found):
        return max(found, key=lambda candidate: candidate.fit.score)
    if kind in (None, "log"):
        fits = _logarithmic(options, pixels, tolerances, marks)
        found += [_Candidate(fit, "log", unit) for fit in fits]
    if kind in (None, "other") and len(labels) >= 4 and unit in (None, "%"):
        found += _logit(options, pixels, tolerances, unit)
    return max(found, key=lambda candidate: candidate.fit.score, default=None)


def _is_through_zero(fit: Fit) -> bool:
    """Whether all labels agree on a scale that no log scale could rival."""
    return fit.score > max(len(fit.chosen) - 0.5, 2) and any(n and n.value <= 0 for n in fit.chosen)


def _linear(options: list[list[Numeral]], pixels: Array, tolerances: Array) -> list[Fit]:
    fit = fit_line(pixels, tolerances, options, "linear")
    fits = [fit] if fit else []
    if all(options) and (not fit or fit.score < len(options) - 0.1):
        rounded = unrounded(pixels, [first for first, *_ in options], tolerances.max())
        if rounded:
            fits.append(replace(rounded, score=rounded.score - 0.1))
    return fits


def _logarithmic(
    options: list[list[Numeral]], pixels: Array, tolerances: Array, marks: Array
) -> list[Fit]:
    if len(options) == 1 and options[0]:
        line = decade_from_marks(options[0][0].value, pixels[0], marks)
        return [Fit("log", *line, (options[0][0],), 1.0)] if line else []
    fit = fit_line(pixels, tolerances, with_leading_digits(options), "log")
    if fit is None:
        return []
    fit = locked_on(fit, marks, 3 * float(tolerances.max()))
    chosen = [numeral for numeral in fit.chosen if numeral]
    decades = all(math.isclose(math.log10(n.value) % 1, 0, abs_tol=1e-9) for n in chosen)
    # Where a linear scale fits as well, as it does any two labels, the looks of the axis decide.
    lean = 0.15 if decades or any(numeral.power for numeral in chosen) else -0.15
    if has_log_marks(fit, marks):
        lean = MENDED * len(chosen) + 0.15
    return [replace(fit, score=fit.score + lean)]


def _logit(
    options: list[list[Numeral]], pixels: Array, tolerances: Array, unit: str | None
) -> list[_Candidate]:
    if unit or not all(0 < first[0].value < 1 for first in options if first):
        return []
    fit = fit_line(pixels, tolerances, options, "logit")
    return [_Candidate(replace(fit, score=fit.score - 0.6), "other")] if fit else []


def _dated(
    labels: Sequence[Label], pixels: Array, tolerances: Array, note: str
) -> list[_Candidate]:
    dates = read_dates([label.text for label in labels], note)
    if dates is None:
        return []
    days = [options[0].value for options in dates.readings if options]
    if np.ptp(days) > 55:
        tolerances = tolerances + MONTH_SLACK * np.ptp(pixels) / np.ptp(days)
    fit = fit_line(pixels, tolerances, dates.readings, "linear")
    doubt = Doubt("assumed-year", "its dates print no year, so the year in the values is made up")
    return [_Candidate(fit, "date", doubts=(doubt,) * dates.year_assumed)] if fit else []


def _all_sure(labels: Sequence[Label]) -> bool:
    return all(label.confidence >= SURE for label in labels)


def _outvotes_the_rest(best: _Candidate, labels: Sequence[Label]) -> bool:
    """Whether the labels off the line are misread or stray, and not the axis's own."""
    inliers = best.fit.inliers
    # A label that was read with confidence speaks against a scale that must mend it.
    plain = [
        index
        for index, numeral in enumerate(best.fit.chosen)
        if numeral and (numeral.cost < MENDED or labels[index].confidence < SURE)
    ]
    if len(plain) == len(labels):
        return True
    if _ordered_values(labels) and _all_sure(labels):
        # In order, so they may be categories, unless the scale holds on both sides of the odd one.
        spans_all = inliers[0] == 0 and inliers[-1] == len(labels) - 1
        return spans_all and len(inliers) >= max(3, len(labels) - 1)
    if len(inliers) == len(labels):
        return any(numerals(label.text) for label in labels) or best.kind == "date"
    beyond = [
        label
        for index, label in enumerate(labels)
        if not inliers[0] <= index <= inliers[-1] and label.confidence >= SURE
    ]
    if len(beyond) >= 2 and _ordered_values(labels):
        return False
    if beyond and _in_slots(labels) and not all(numerals(label.text) for label in beyond):
        return len(inliers) >= 0.8 * len(labels)
    return len(inliers) >= max(3, 0.55 * len(labels))


def _in_slots(labels: Sequence[Label]) -> bool:
    pixels = np.array([label.pixel for label in labels])
    step = np.ptp(pixels) / max(len(pixels) - 1, 1)
    return evenly_spaced(pixels, max(0.1 * step, *(1.5 * label.tolerance for label in labels)))


def _ordered_values(labels: Sequence[Label]) -> tuple[list[float], str | None] | None:
    """The labels' values and unit, if all are numbers that only rise or only fall."""
    options, unit = in_one_unit([numerals(label.text) for label in labels])
    if not all(options):
        return None
    values = [first.value for first, *_ in options]
    steps = np.diff(values)
    return (values, unit) if (steps > 0).all() or (steps < 0).all() else None


def _straight(best: _Candidate, labels: Sequence[Label], contested: bool = False) -> Scale:
    fit = best.fit
    ticks = [
        Tick(_text_of(label, numeral), _value_of(numeral, best.kind), fit.pixel(numeral.value))
        for label, numeral in zip(labels, fit.chosen, strict=True)
        if numeral
    ]
    if len(ticks) == 1:
        ticks.append(Tick("", fit.value(ticks[0].pixel + fit.slope), ticks[0].pixel + fit.slope))
    if fit.warp == "logit":
        ticks = logit_ticks(fit, ticks)
    axis = Axis(best.kind, tuple(sorted(ticks, key=lambda tick: tick.pixel)), unit=best.unit)
    return Scale(axis, tuple(fit.inliers), (*best.doubts, *_doubts(fit, labels, contested)))


def _text_of(label: Label, numeral: Numeral) -> str:
    return label.text if numeral.cost < MENDED else f"{numeral.value:g}"


def _value_of(numeral: Numeral, kind: ScaleKind) -> Value:
    if kind != "date":
        return numeral.value
    moment = from_days(round(numeral.value * 86_400) / 86_400)
    return moment.date() if moment.time() == time() else moment


def _doubts(fit: Fit, labels: Sequence[Label], contested: bool) -> list[Doubt]:
    """A scale is sound when three labels agree as they were read, or two that are beyond doubt."""
    plain = [i for i, numeral in enumerate(fit.chosen) if numeral and numeral.cost < MENDED]
    odd = [index for index in range(len(labels)) if index not in fit.inliers]
    if odd and (contested or len(fit.inliers) < max(3, 2 * len(odd))):
        reason = f"the label '{labels[odd[0]].text}' lies off the scale that the others give"
        return [Doubt("off-scale-tick", reason, odd[0])]
    if len(plain) >= 3 or (len(plain) == 2 and len(fit.inliers) >= 3):
        return []
    if len(plain) == len(labels) and _all_sure(labels):
        return []
    worst = min(range(len(labels)), key=lambda i: (i in plain, labels[i].confidence))
    reason = f"its scale rests on few labels, and '{labels[worst].text}' may be misread"
    return [Doubt("unread-tick", reason, worst)]


def _bent(labels: Sequence[Label]) -> Scale | None:
    ordered = _ordered_values(labels)
    if ordered is None or len(labels) < 2:
        return None
    values, unit = ordered
    ticks = [Tick(lab.text, value, lab.pixel) for lab, value in zip(labels, values, strict=True)]
    doubt = Doubt(
        "uneven-scale", "its labels fit no linear or log scale, so values run from tick to tick"
    )
    axis = Axis("other", tuple(bent_ticks(ticks, values)), unit=unit)
    return Scale(axis, tuple(range(len(labels))), (doubt,))


def _categories(labels: Sequence[Label]) -> Scale:
    ticks = tuple(Tick(label.text, label.text, label.pixel) for label in labels)
    doubts = [
        Doubt("unread-tick", f"the label '{label.text}' may be misread", index)
        for index, label in enumerate(labels)
        if not label.text or label.confidence < 0.5 ** max(len(label.text) / 4, 1)
    ]
    gaps = [after.pixel - before.pixel for before, after in pairwise(labels)]
    if gaps and max(gaps) > 1.7 * min(gaps):
        doubts.append(Doubt("unread-tick", "its categories are unevenly spaced: one may be unread"))
    return Scale(Axis("category", ticks), tuple(range(len(labels))), tuple(doubts[:1]))
