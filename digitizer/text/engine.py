"""The interface of the engines that read labels, and the choice between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from digitizer.errors import UsageError
from digitizer.geometry import Picture
from digitizer.text.builtin import BuiltinEngine
from digitizer.text.transcript import Transcript

__all__ = ["Engine", "Transcript", "open_engine"]

_POWER = re.compile(r"[−\d.,×x· ]*\d⁻?[⁰¹²³⁴-⁹]+")
SURE_OF_A_POWER = 0.5


class Engine(Protocol):
    def read(self, crops: Sequence[Picture]) -> list[Transcript]:
        """One transcript for each crop. Hand over all of a figure's crops at once, for speed.

        A crop holds one upright line: its ink and a margin of about a fifth of its height.
        """


@dataclass(frozen=True)
class _WithPowers:
    """Tesseract reads `10³` as `103` or `10°`, so the built-in engine reads powers for it."""

    engine: Engine

    def read(self, crops: Sequence[Picture]) -> list[Transcript]:
        pairs = zip(BuiltinEngine().read(crops), self.engine.read(crops), strict=True)
        return [
            ours if ours.confidence >= SURE_OF_A_POWER and _POWER.fullmatch(ours.text) else its
            for ours, its in pairs
        ]


def open_engine(ocr: str = "builtin", lang: str | None = None) -> Engine:
    """Cheap enough to call for each figure. An engine may be shared by threads."""
    if ocr == "tesseract":
        # pytesseract imports pandas where that is installed, which is slow.
        from digitizer.text.tesseract import TesseractEngine

        return _WithPowers(TesseractEngine(lang or "eng"))
    if lang is not None:
        raise UsageError("--lang chooses Tesseract's language, so it needs --ocr tesseract")
    return BuiltinEngine()
