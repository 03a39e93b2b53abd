"""Changes to a checkpoint, which only a count that really goes on from it can notice."""

import contextlib
import json

import numpy as np


@contextlib.contextmanager
def edited(path):
    """Its header and its arrays, which are then written back."""
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    yield header, arrays
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    with open(path, "wb") as file:
        np.savez(file, **arrays)


def with_a_bonus(path, bonus=1000):
    """Add to the tours that a search has found so far."""
    with edited(path) as (header, _):
        header["state"]["found"] += bonus


def with_doubled_counts(path):
    """Double every count in one half of a sweep, and so the result of the part in hand."""
    with edited(path) as (_, arrays):
        arrays["layer0"][:, -1] *= 2


def with_doubled_paths(path):
    """Likewise for a count by subsets."""
    with edited(path) as (_, arrays):
        arrays["paths"] *= 2


def with_more_finished_tours(path, bonus):
    """Add to the finished part that counts all tours."""
    with edited(path) as (header, _):
        header["finished"]["tours"] = hex(int(header["finished"]["tours"], 16) + bonus)
