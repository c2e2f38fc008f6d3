"""What the segmentation network takes and gives. Training and reading both follow this."""

import numpy as np

from digitizer.geometry import Array, Picture
from digitizer.perception.maps import MARKER_SHAPES

# The fine output has a cell for each 2 × 2 pixels. `core` is the middle of a label's box, and
# `centre` has a bell curve on each marker; the others are those of `InkMaps`.
FINE = ("text", "core", "line", "dashed", "whisker", "bar", "band", "furniture", "swatch", "centre")
FINE_CELL = 2

# The coarse output has a cell for each 4 × 4 pixels, and holds only on markers and labels.
COARSE_CELL = 4
DIRECTIONS = (0, 90, -90, 180, 45, -45)  # of a label; 45 and -45 stand for any slant
SHAPE = slice(0, len(MARKER_SHAPES))
DIRECTION = slice(SHAPE.stop, SHAPE.stop + len(DIRECTIONS))
HOLLOW, MARKER_SIZE, TEXT_HEIGHT = range(DIRECTION.stop, DIRECTION.stop + 3)
COARSE_CHANNELS = TEXT_HEIGHT + 1
UNIT_SIZE = 10.0  # sizes and heights come as the logarithm of their ratio to this


def ink_of(pixels: Picture) -> Picture:
    """The network's input, in which the paper is near 0 whether it is light or dark."""
    is_dark = np.median(pixels[::8, ::8].max(axis=2)) < 100
    return pixels if is_dark else 255 - pixels


def softmax(logits: Array) -> Array:
    """Probabilities along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
