"""Labels drawn by matplotlib, which shares no code with the drawing of the training labels."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from tests.drawing import pixels_of


def crop_of(text, size=16, color="black", ground="white", **font):
    """`size` is in pixels to the em."""
    figure = Figure(figsize=((len(text) + 4) * size / 72, 4 * size / 72), facecolor=ground)
    figure.text(0.5, 0.5, text, size=size, color=color, ha="center", va="center", **font)
    pixels = pixels_of(figure, dpi=72)
    rows, columns = np.nonzero(np.abs(pixels.astype(int) - pixels[0, 0]).max(axis=2) > 24)
    margin = round(0.2 * (np.ptp(rows) + 1))
    return pixels[
        rows.min() - margin : rows.max() + margin + 1,
        columns.min() - margin : columns.max() + margin + 1,
    ].copy()


def through_jpeg(crop, quality):
    buffer = io.BytesIO()
    Image.fromarray(crop).save(buffer, "jpeg", quality=quality)
    return np.asarray(Image.open(buffer))
