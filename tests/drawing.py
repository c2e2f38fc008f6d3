"""Charts that tests draw for themselves."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image


def new_chart(rows=1, columns=1, size=(5, 3.5), **options):
    """A figure and its axes, as `plt.subplots` gives them but with no global state."""
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def saved(figure, kind="png", dpi=120, **options):
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi, **options)
    return buffer.getvalue()


def pixels_of(figure, dpi=120):
    return np.asarray(Image.open(io.BytesIO(saved(figure, dpi=dpi))).convert("RGB"))
