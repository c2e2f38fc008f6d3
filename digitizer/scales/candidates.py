"""Fits each kind of straight scale to an axis's labels, and keeps the one that scores best."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitizer.model import ScaleKind
from digitizer.scales.dates import read_dates
from digitizer.scales.fitting import Fit, Warp, fit_line
from digitizer.scales.labels import Doubt, Label, Marks
from digitizer.scales.logarithmic import (
    decade_from_marks,
    has_log_marks,
    locked_on,
    with_leading_digits,
)
from digitizer.scales.numerals import MENDED, Numeral, in_one_unit, readings
from digitizer.scales.snapping import snapped
from digitizer.scales.uneven import unrounded

LEAN = 0.15  # enough to choose between two scales that fit alike, and no more
RARE = 0.6  # what a logit scale must win by


@dataclass(frozen=True, slots=True)
class Candidate:
    fit: Fit
    kind: ScaleKind
    unit: str | None = None
    doubts: tuple[Doubt, ...] = ()


def best_candidate(
    labels: Sequence[Label], marks: Marks, kind: ScaleKind | None, note: str
) -> Candidate | None:
    found = _Fitter(labels, marks).candidates(kind, note)
    return max(found, key=lambda candidate: candidate.fit.score, default=None)


class _Fitter:
    def __init__(self, labels: Sequence[Label], marks: Marks) -> None:
        self.texts = [label.text for label in labels]
        self.pixels = np.array([label.pixel for label in labels])
        self.tolerances = np.array([label.tolerance for label in labels])
        self.marks = marks
        self.options, self.unit = in_one_unit([readings(lb.text, lb.guesses) for lb in labels])

    def candidates(self, kind: ScaleKind | None, note: str) -> Iterator[Candidate]:
        if kind in (None, "date"):
            yield from self._dated(note)
        if kind in (None, "linear"):
            fits = list(self._linear())
            yield from (Candidate(fit, "linear", self.unit) for fit in fits)
            if fits and all(fits[0].chosen) and any(n and n.value <= 0 for n in fits[0].chosen):
                if all(n and n.cost < MENDED for n in fits[0].chosen):
                    return  # no scale with a logarithm in it could do as well
        if kind in (None, "log") and (fit := self._logarithmic()):
            yield Candidate(fit, "log", self.unit)
        if kind in (None, "other") and (fit := self._logit()):
            yield Candidate(replace(fit, score=fit.score - RARE), "other")

    def _fitted(self, options: Sequence[Sequence[Numeral]], warp: Warp) -> Fit | None:
        fit = fit_line(self.pixels, self.tolerances, options, warp)
        return fit and snapped(fit, self.pixels, self.tolerances, self.marks)

    def _linear(self) -> Iterator[Fit]:
        fit = self._fitted(self.options, "linear")
        if fit:
            yield fit
        if all(self.options) and not (fit and fit.marked == len(self.options)):
            printed = [first for first, *_ in self.options]
            if rounded := unrounded(self.pixels, printed, float(self.tolerances.min())):
                rounded = replace(rounded, score=rounded.score - LEAN)
                yield snapped(rounded, self.pixels, self.tolerances, self.marks)

    def _logarithmic(self) -> Fit | None:
        places = np.array(self.marks.places)
        if len(self.options) == 1 and self.options[0]:
            only = self.options[0][0]
            line = decade_from_marks(only.value, self.pixels[0], places)
            return line and Fit("log", *line, (only,), 1.0)
        fit = self._fitted(with_leading_digits(self.options), "log")
        if fit is None:
            return None
        fit = locked_on(fit, places, float(self.tolerances.min()))
        chosen = [numeral for numeral in fit.chosen if numeral]
        if has_log_marks(fit, places):  # proof enough for exponents that were read as digits
            return replace(fit, score=fit.score + MENDED * len(chosen) + LEAN)
        # Where a linear scale fits as well, as it does any two labels, their spelling decides.
        decades = all(math.isclose(math.log10(n.value) % 1, 0, abs_tol=1e-9) for n in chosen)
        lean = LEAN if decades or any(numeral.power for numeral in chosen) else -LEAN
        return replace(fit, score=fit.score + lean)

    def _logit(self) -> Fit | None:
        shares = all(0 < label[0].value < 1 for label in self.options if label)
        return self._fitted(self.options, "logit") if shares and len(self.options) > 3 else None

    def _dated(self, note: str) -> Iterator[Candidate]:
        dates = read_dates(self.texts, note)
        if dates and (fit := self._fitted(dates.readings, "linear")):
            reason = "its dates print no year, so the year in the values is made up"
            yield Candidate(
                fit, "date", doubts=(Doubt("assumed-year", reason),) * dates.year_assumed
            )
