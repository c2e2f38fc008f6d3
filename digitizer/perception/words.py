"""Finds and reads the labels of a picture."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import replace

from digitizer.findings import Word
from digitizer.geometry import Picture
from digitizer.perception.crops import cut_out
from digitizer.perception.labels import Label, find_labels
from digitizer.perception.network import Outputs, run_network
from digitizer.perception.sizing import guess_text_height, network_scale
from digitizer.text.engine import Engine

WRONG_SCALE = 1.4  # a first look that is off by more than this factor is taken again
FEWEST_LABELS = 3  # to trust their height
DOUBTFUL_DIRECTION = 0.02


def find_words(pixels: Picture, engine: Engine) -> tuple[Word, ...]:
    """The labels of an upright picture, in its own pixels."""
    return read_labels(pixels, look_at(pixels)[1], engine)


def look_at(pixels: Picture) -> tuple[Outputs, list[Label]]:
    """Runs the network at a size that suits the picture's text."""
    outputs = run_network(pixels, network_scale(pixels, guess_text_height(pixels)))
    labels = find_labels(outputs)
    if len(labels) >= FEWEST_LABELS:
        better = network_scale(pixels, statistics.median(label.height for label in labels))
        if not 1 / WRONG_SCALE < better / outputs.scale < WRONG_SCALE:
            outputs = run_network(pixels, better)
            labels = find_labels(outputs)
    return outputs, labels


def read_labels(pixels: Picture, labels: Sequence[Label], engine: Engine) -> tuple[Word, ...]:
    """Reads each label, both ways where it is unclear which way it runs."""
    attempts = [
        (index, way, crop)
        for index, label in enumerate(labels)
        for way in _ways(label)
        if (crop := cut_out(pixels, way))
    ]
    transcripts = engine.read([crop.pixels for _, _, crop in attempts])
    words: dict[int, Word] = {}
    for (index, way, crop), read in zip(attempts, transcripts, strict=True):
        if not read.text and not read.foreign:
            continue
        if index not in words or read.confidence > words[index].confidence:
            words[index] = Word(
                text=read.text,
                box=crop.box,
                height=way.height,
                angle=way.angle,
                color=crop.color,
                confidence=read.confidence,
                guesses=read.guesses,
                foreign=read.foreign,
            )
    return tuple(words.values())


def _ways(label: Label) -> list[Label]:
    if label.angle == 180:  # no upright figure has text that stands on its head
        return [replace(label, angle=0.0)]
    if abs(label.angle) == 90 and label.doubt > DOUBTFUL_DIRECTION:
        return [label, replace(label, angle=-label.angle)]
    return [label]
