"""Exhaustive search on number grids: `sudoku` in bulk, and `prime`-sum fillings.

Every job releases the GIL, stops at Ctrl-C, and gives the same result on any number of threads.
"""

import importlib

from . import _native

# The command starts here too, and importing NumPy, or even `typing`, takes longer than most runs.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import prime, sudoku

__all__ = ["prime", "sudoku"]
__version__: str = _native.VERSION


def __getattr__(name: str) -> object:
    if name in __all__:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
