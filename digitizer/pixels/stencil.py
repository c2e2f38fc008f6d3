"""The shape of a series' marker, learnt from its clearest ones, to be fitted to the rest."""

from __future__ import annotations

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.ink import Ink, sample
from digitizer.pixels.markers import Markers, rings
from digitizer.pixels.shades import coverage

_RINGS = rings(np.arange(0.1, 0.7, 0.08))
_AREAS = np.hypot(*_RINGS.T) / np.hypot(*_RINGS.T).sum()
# What it costs, against paper where the marker should be, to have other ink there,
_COVERED_COST = 0.08
# and to have the marker's ink beside it, which may be its line or a neighbour.
_SPILL_COST = 0.4
_MOST_EXAMPLES = 30
_SEARCH = np.mgrid[-1:2, -1:2].reshape(2, -1).T


class Stencil:
    def __init__(self, ink: Ink, markers: Markers) -> None:
        merit = markers.scores * (markers.clear + 0.05) ** 4
        best = markers[
            np.argsort(-merit)[: min((merit >= 0.6 * merit.max()).sum(), _MOST_EXAMPLES)]
        ]
        self._ink = ink
        self.size = float(np.median(best.sizes))
        self._tint = np.median(best.tints, axis=0)
        own, other = self._ink_around(best.centres)
        self._own = np.median(own, axis=0)
        self._inked = np.percentile(own + other, 30, axis=0)  # an edge of another colour too

    def misfit(self, centres: Array) -> Array:
        """For each place, 0 if a whole marker stands there, and about 0.5 on bare paper."""
        own, other = self._ink_around(centres)
        bare = np.maximum(self._inked - own - other, 0)
        covered = np.minimum(np.maximum(self._own - own, 0), other)
        spilt = np.maximum(own - self._own, 0)
        return (bare**2 + _COVERED_COST * covered + _SPILL_COST * spilt**2) @ _AREAS  # type: ignore[no-any-return]

    def shown(self, centres: Array) -> Array:
        """The share of a marker's ink that can be seen at each place."""
        own, _ = self._ink_around(centres)
        return np.minimum(own, self._own) @ _AREAS / (self._own @ _AREAS + 1e-6)  # type: ignore[no-any-return]

    def fitted(self, centres: Array) -> Array:
        """The best places nearby, found in ever finer steps."""
        start = centres
        for step in self.size * np.array([0.12, 0.06, 0.03, 0.015]):
            tried = centres[:, None] + step * _SEARCH
            strayed = ((tried - start[:, None]) ** 2).sum(axis=2) / self.size**2
            centres = tried[
                np.arange(len(tried)), (self.misfit(tried) + 0.1 * strayed).argmin(axis=1)
            ]
        return centres

    def _ink_around(self, centres: Array) -> tuple[Array, Array]:
        """How much of each sample its own ink covers, and how much other ink does."""
        places = centres[..., None, :] + self.size * _RINGS
        return own_and_other(self._ink, places, self._tint)


def own_and_other(ink: Ink, places: Array, tint: Array) -> tuple[Array, Array]:
    tints = sample(ink.tint, places)
    full = np.maximum(sample(ink.peak, places), 0.4 * np.linalg.norm(tint) + 20)
    inked = np.minimum(np.sqrt((tints * tints).sum(axis=-1)) / full, 1)
    own = coverage(tints, tint)
    return own, np.maximum(inked - own, 0)
