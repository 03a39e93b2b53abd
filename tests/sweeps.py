"""Long sweeps, of which the README's test command runs the first cases, and .ci/run all."""

import pytest


def quick_then_slow(values, quick=1):
    values = list(values)
    return [*values[:quick], *(pytest.param(value, marks=pytest.mark.slow) for value in values[quick:])]
