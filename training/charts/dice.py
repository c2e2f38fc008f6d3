"""The random choices that a chart is made of."""

import math
import random
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

Option = TypeVar("Option")


class Dice(random.Random):
    """Single draws from `random`, which is quick at them, and arrays from `bulk`."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.bulk = np.random.default_rng(seed)

    def chance(self, share: float) -> bool:
        return self.random() < share

    def spread(self, low: float, high: float) -> float:
        """A number whose logarithm is uniform, as sizes and counts tend to be."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def weighted(self, weights: Mapping[Option, float]) -> Option:
        return self.choices(list(weights), list(weights.values()))[0]
