"""Where `--overlay` puts its pictures."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from digitizer.errors import UsageError

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_OTHER_PICTURES = (".pdf", ".svg", ".gif", ".bmp", ".tif", ".tiff", ".avif")


@dataclass(frozen=True)
class Overlays:
    place: Path
    may_be_file: bool

    @classmethod
    def at(cls, text: str, is_single: bool) -> Overlays:
        place = Path(text)
        is_folder = not is_single or text.endswith(("/", os.sep)) or place.is_dir()
        if not is_folder and place.suffix.lower() in _OTHER_PICTURES:
            raise UsageError(f"{text}: an overlay is saved as one of {', '.join(_FORMATS)}")
        return cls(place, not is_folder and place.suffix.lower() in _FORMATS)

    @property
    def format(self) -> str:
        return _FORMATS[self._suffix]

    def path(self, name: str, figure: int = 1, figures: int = 1) -> Path:
        if figures > 1:
            return self.place / f"{name}.overlay-{figure}{self._suffix}"
        return self.place if self.may_be_file else self.place / f"{name}.overlay{self._suffix}"

    @property
    def _suffix(self) -> str:
        return self.place.suffix.lower() if self.may_be_file else ".png"
