"""Quick ways to list what a mask holds."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.geometry import Array, Mask


def pixels_of(mask: Mask) -> tuple[Array, Array]:
    """The rows and columns that are set. `np.nonzero` is several times slower in two dimensions."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def blots_of(mask: Mask | Array) -> tuple[int, Array, Array, Array]:
    """OpenCV's count, labels, statistics and centres, in half the time of its default method."""
    return cv2.connectedComponentsWithStatsWithAlgorithm(
        mask.view(np.uint8), 8, cv2.CV_32S, cv2.CCL_BBDT
    )
