"""The built-in engine: a small network, trained by `training/recognizer`, run by `cv2.dnn`."""

import functools
import threading
from collections.abc import Iterator, Sequence
from importlib import resources

import cv2
import numpy as np

from digitizer.geometry import Picture
from digitizer.text.decoding import to_transcript
from digitizer.text.strips import COLUMN, GAP, Plane, Row, to_grey, to_row, to_strip
from digitizer.text.transcript import Transcript

ROW_COLUMNS = 1024  # for one pass; it bounds memory however many labels there are

_NETWORK_LOCK = threading.Lock()  # a cv2.dnn network keeps its working arrays in itself


class BuiltinEngine:
    def read(self, crops: Sequence[Picture]) -> list[Transcript]:
        transcripts = []
        for row in _rows(crops):
            chances = _chances(row)
            transcripts += [to_transcript(chances[span]) for span in row.spans]
        return transcripts


def _rows(crops: Sequence[Picture]) -> Iterator[Row]:
    strips: list[Plane] = []
    columns = 0
    for crop in crops:
        strips.append(to_strip(to_grey(crop)))
        columns += strips[-1].shape[1] // COLUMN + GAP
        if columns >= ROW_COLUMNS:
            yield to_row(strips)
            strips, columns = [], 0
    if strips:
        yield to_row(strips)


@functools.cache
def _network() -> cv2.dnn.Net:
    content = (resources.files("digitizer.text") / "recognizer.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(content, np.uint8))


def _chances(row: Row) -> Plane:
    """Columns × classes."""
    with _NETWORK_LOCK:
        network = _network()
        network.setInput(row.ink[None, None], "ink")
        network.setInput(row.inside[None, None], "inside")
        scores = network.forward()[0, :, 0]
        chances: Plane = np.exp(scores - scores.max(axis=0))
    chances /= chances.sum(axis=0)
    return np.ascontiguousarray(chances.T)
