"""From the network's chances for each column to the likeliest texts."""

import heapq
import re
from collections import defaultdict

import numpy as np

from digitizer.text.alphabet import BLANK, FOREIGN, spell
from digitizer.text.strips import Plane
from digitizer.text.transcript import Transcript

BEAM = 8
MOST_GUESSES = 3
LEAST_CHANCE = 0.002  # of a class in a column, to be followed; under 1 / classes, so some class is
# Of a label's columns. Latin text stays far below, and much of Cyrillic looks like Latin.
FOREIGN_SHARE = 0.15
ODD_SPELLING = 0.1  # tips a close call, and loses to what is plainly printed

_LOOK_ALIKE_OUT_OF_PLACE = re.compile(
    r"""
    \bl(?=[b-df-hj-np-tv-xz][a-z])  # lnput
    | (?<=[a-z])I(?=[a-z])  # SiIver
    | (?<=[a-z]{2})[COSUVWXZ]\b  # LayerS
    | \b[cosuvwxz](?=[A-Z]{3})  # cOST
    | (?<=\d)[OIl](?![^\W\d]) | \b[OIl](?=\d\d|\.\d)  # 1O, l00
    """,
    re.VERBOSE,
)

# The classes written so far, and the class of the last column.
_Path = tuple[tuple[int, ...], int]


def to_transcript(*looks: Plane) -> Transcript:
    """Each look at the label is a table of chances, columns × classes. They count equally."""
    if sum(look[:, FOREIGN].mean() for look in looks) >= FOREIGN_SHARE * len(looks):
        return Transcript("", 0.0, foreign=True)
    texts: dict[str, float] = defaultdict(float)
    for look in looks:
        for (classes, _), chance in _likeliest_paths(look).items():
            texts[spell(classes)] += chance / len(looks)
    weights = {text: chance * _plausibility(text) for text, chance in texts.items()}
    best, *others = sorted(weights, key=weights.__getitem__, reverse=True)
    guesses = tuple(text for text in others if text)[:MOST_GUESSES]
    # Rounded, so that the last bits of the arithmetic never show in a result.
    return Transcript(best, round(min(1.0, texts[best]), 3), guesses)


def _plausibility(text: str) -> float:
    return ODD_SPELLING ** len(_LOOK_ALIKE_OUT_OF_PLACE.findall(text))


def _candidates(chances: Plane) -> list[list[tuple[int, float]]]:
    """For each column, the classes worth following."""
    columns, classes = np.nonzero(chances >= LEAST_CHANCE)
    candidates: list[list[tuple[int, float]]] = [[] for _ in chances]
    found = zip(columns.tolist(), classes.tolist(), chances[columns, classes].tolist(), strict=True)
    for column, index, chance in found:
        # A stray foreign column writes nothing, and leaves the label in doubt.
        candidates[column].append((BLANK, chance / 2) if index == FOREIGN else (index, chance))
    return candidates


def _likeliest_paths(chances: Plane) -> dict[_Path, float]:
    """A CTC beam search: a class writes a character unless it repeats the column before."""
    paths: dict[_Path, float] = {((), BLANK): 1.0}
    for candidates in _candidates(chances):
        longer: dict[_Path, float] = defaultdict(float)
        for index, chance in candidates:
            for (written, last), so_far in paths.items():
                text = written if index in (BLANK, last) else (*written, index)
                longer[text, index] += so_far * chance
        paths = longer
        if len(paths) > BEAM:
            paths = {
                path: longer[path] for path in heapq.nlargest(BEAM, longer, longer.__getitem__)
            }
    return paths
