"""The one place that holds the version. The build reads it from here too."""

from functools import cache
from importlib.util import find_spec

__version__ = "2.0.0"


@cache
def is_compiled() -> bool:
    """Whether the hot loops were compiled when ktsat was built. See compiled.py."""
    return find_spec("ktsat.runtime._cython") is not None
