"""Shared by the tests of perception."""

import numpy as np

from digitizer.perception.perceive import perceive
from digitizer.text.engine import open_engine
from tests.drawing import new_chart, pixels_of

ENGINE = open_engine()


def plain_chart():
    figure, axes = new_chart()
    axes.plot([1, 2, 3, 4], [12, 31, 24, 45], "o-", label="First trial")
    axes.set(xticks=[1, 2, 3, 4], yticks=[10, 20, 30, 40, 50])
    axes.set(xlabel="Time since start", ylabel="Mean yield")
    axes.legend(loc="upper left")
    return figure, axes


PLAIN_TEXTS = {"1", "2", "3", "4", "10", "20", "30", "40", "50"}
PLAIN_TEXTS |= {"First trial", "Time since start", "Mean yield"}


def words_of(figure, dpi=100):
    seen = perceive(pixels_of(figure, dpi), ENGINE)
    return {word.text: word for word in seen.scene.words}


def in_pixels(axes, points, dpi=100):
    """Where data points lie in the picture that `pixels_of` gives."""
    figure = axes.figure
    figure.canvas.draw()
    x, y = (axes.transData.transform(points) / figure.dpi).T
    return np.column_stack([x, figure.get_figheight() - y]) * dpi
