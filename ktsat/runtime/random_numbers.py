"""Random numbers for the hot loops, which are the same whether those are compiled or not."""

from __future__ import annotations

import zlib
from math import log

import numpy as np

# Lehmer's generator, with the constants of Park, Miller and Stockmeyer. Its products fit 64 bits.
_MULTIPLIER = 48271
_BITS = 31
_MODULUS = (1 << _BITS) - 1
_GRAIN = 1 << 30  # A random fraction is a whole number of these parts.


class Random:
    state: int

    def __init__(self, seed: int) -> None:
        self.state = zlib.crc32(str(seed).encode()) % (_MODULUS - 1) + 1

    def below(self, bound: int) -> int:
        """A number from 0 to `bound - 1`."""
        self.state = self.state * _MULTIPLIER % _MODULUS
        return (self.state * bound) >> _BITS

    def slack(self) -> float:
        """By how much a change may be worse at heat 1. It is above `cost` with the chance exp(-cost)."""
        return -log((1 + self.below(_GRAIN)) / _GRAIN)

    def for_arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.state)
