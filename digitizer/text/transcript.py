"""What an engine makes of one label."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str  # empty where the crop holds no text
    confidence: float = 1.0  # the chance that all of `text` is right
    guesses: tuple[str, ...] = ()  # other readings, likeliest first
    foreign: bool = False  # in a script that the engine cannot read; `text` is then empty
