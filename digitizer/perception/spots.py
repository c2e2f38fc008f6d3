"""Finds the markers' centres in the network's output."""

import cv2
import numpy as np

from digitizer.geometry import Array, Picture
from digitizer.perception import channels
from digitizer.perception.maps import Spots
from digitizer.perception.network import Outputs, forward

FAINTEST = 0.12  # lower peaks are almost never markers
BATCH = 256  # bounds the memory for patches


def find_spots(outputs: Outputs, scale: float) -> Spots:
    """The peaks, strongest first, in the pixels of the picture resized by `scale`."""
    heat = np.pad(outputs.plane("centre"), 1, mode="edge")
    rows, columns = _peaks(heat)

    def level(down: int, across: int) -> Array:
        return np.asarray(np.log((heat[rows + down, columns + across] + 0.5) / 256))

    middle = level(0, 0)
    dx, rise_x = _summit(level(0, -1), middle, level(0, 1))
    dy, rise_y = _summit(level(-1, 0), middle, level(1, 0))
    scores = np.minimum(np.exp(middle + rise_x + rise_y), 1)
    order = np.argsort(-scores, kind="stable")
    centres = (np.column_stack([columns + dx, rows + dy])[order] - 0.5) * channels.FINE_CELL
    cells = (centres // channels.COARSE_CELL).astype(int)
    cells = np.clip(cells, 0, np.array(outputs.coarse.shape[:0:-1]) - 1)
    sizes = np.exp(outputs.coarse[channels.MARKER_SIZE, cells[:, 1], cells[:, 0]])
    sizes *= channels.UNIT_SIZE
    looks = _looks(outputs.ink, centres, sizes)
    factor = scale / outputs.scale
    return Spots(
        centres=centres * factor,
        scores=scores[order],
        sizes=sizes * factor,
        shapes=channels.softmax(looks[:, channels.SHAPE]),
        hollow=(1 + np.tanh(looks[:, channels.HOLLOW] / 2)) / 2,
    )


def spots_at(pixels: Picture, centres: Array, sizes: Array, score: float) -> Spots:
    """Spots for markers that were found by other means, with the shapes that they have."""
    looks = _looks(channels.ink_of(pixels), centres, sizes)
    hollow = (1 + np.tanh(looks[:, channels.HOLLOW] / 2)) / 2
    shapes = channels.softmax(looks[:, channels.SHAPE])
    return Spots(centres, np.full(len(centres), score), sizes, shapes, hollow)


def _looks(ink: Picture, centres: Array, sizes: Array) -> Array:
    looks = np.empty((len(centres), channels.HOLLOW + 1), np.float32)
    for start in range(0, len(centres), BATCH):
        batch = slice(start, start + BATCH)
        patches = channels.marker_patches(ink, centres[batch], sizes[batch])
        looks[batch] = forward("markers", patches, ["looks"])[0].reshape(len(patches), -1)
    return looks


def _peaks(heat: Array) -> tuple[Array, Array]:
    """Cells that no neighbour exceeds, off the border. Of two equal ones the first counts."""
    highest = cv2.dilate(heat, np.ones((3, 3), np.uint8))
    rows, columns = np.nonzero(((heat == highest) & (heat >= FAINTEST * 255))[1:-1, 1:-1])
    rows, columns = rows + 1, columns + 1
    first = np.ones(len(rows), bool)
    for down, across in ((-1, -1), (-1, 0), (-1, 1), (0, -1)):
        on_border = (rows + down == 0) | (columns + across == 0)
        first &= on_border | (heat[rows + down, columns + across] < heat[rows, columns])
    return rows[first], columns[first]


def _summit(before: Array, middle: Array, after: Array) -> tuple[Array, Array]:
    """Where the parabola through three levels peaks, and how far above the middle one."""
    slope, bend = (after - before) / 2, np.maximum(2 * middle - before - after, 1e-6)
    offset = np.clip(slope / bend, -0.5, 0.5)
    return offset, slope * offset / 2
