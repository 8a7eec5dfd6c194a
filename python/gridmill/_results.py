"""What the sudoku jobs return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._grids import Cells

VERDICTS = np.array(_native.VERDICTS)
UNREADABLE = _native.VERDICTS.index("unreadable")


@dataclass(eq=False)
class Judged:
    """A result with a verdict for each puzzle."""

    _codes: NDArray[np.uint8] = field(repr=False)

    @cached_property
    def verdicts(self) -> NDArray[np.str_]:
        """`unique`, `several`, `solved`, `none`, `invalid` or `unreadable`, for each puzzle."""
        return VERDICTS[self._codes]


@dataclass(eq=False)
class Solved(Judged):
    """What `solve` finds."""

    #: Of the input's shape. The smallest if there are several, and zeros if there is none.
    solutions: Cells


@dataclass(eq=False)
class Rated(Judged):
    """What `rate` finds. A puzzle that is not `unique` has NaN and empty strings."""

    #: On Sudoku Explainer's scale.
    ratings: NDArray[np.float64]
    #: Whether the puzzle is harder than every technique, so that its rating is too low.
    is_lower_bound: NDArray[np.bool_]
    #: `easy`, `medium`, `hard` or `diabolical`.
    grades: NDArray[np.str_]
    #: The hardest that the puzzle needs.
    techniques: NDArray[np.str_]


class Step(NamedTuple):
    """One deduction. Candidates are `(row, column, digit)`, each counted from 1."""

    technique: str
    rating: float
    why: str
    place: list[tuple[int, int, int]]
    remove: list[tuple[int, int, int]]


class Explanation(NamedTuple):
    """How a person could solve a puzzle. Only a `unique` one has steps."""

    verdict: str
    steps: list[Step]


@dataclass(eq=False)
class Puzzles:
    """Puzzles, perhaps with solutions. Every job takes this in the place of an array."""

    puzzles: Cells
    solutions: Cells | None

    def __len__(self) -> int:
        return len(self.puzzles)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.puzzles.astype(dtype or np.uint8, copy=bool(copy))


@dataclass(eq=False)
class Minimized(Judged):
    """What `minimize` leaves."""

    #: Of the input's shape. One whose verdict is not `unique` is as it was.
    puzzles: Cells


@dataclass(eq=False)
class Drawn(Puzzles):
    """What `generate` or `shuffle` makes."""

    #: The seed that gives the same again.
    seed: int


class Fault(NamedTuple):
    """What is wrong with a record."""

    #: Its index in the input, or `None` if a whole file is at fault.
    at: int | None
    cause: str


@dataclass(eq=False)
class Records(Puzzles):
    """What `read` finds. A record without a solution has zeros for it."""

    #: Each record's title or id, if any has one.
    names: list[str | None] | None = field(repr=False)
    #: The records that were left out.
    faults: list[Fault]


@dataclass(eq=False)
class Sifted(Puzzles):
    """What `dedupe` keeps."""

    #: For each puzzle of the input: `kept`, `duplicate` or `leaked`.
    fates: NDArray[np.str_]
    #: For each puzzle of the input, whether it is kept. It also selects a data frame's rows.
    keep: NDArray[np.bool_]


@dataclass(eq=False)
class Audit:
    """What `check` finds."""

    #: For each puzzle, whether it has no fault.
    ok: NDArray[np.bool_]
    #: Every fault, in order.
    faults: list[Fault] = field(repr=False)
    #: How many puzzles got each verdict.
    tally: Mapping[str, int]
    wrong_solutions: int
    #: The share of the solutions that are right, from 0 to 1; `None` without any.
    puzzle_accuracy: float | None
    #: The share of the blank cells that they have right.
    cell_accuracy: float | None

    @property
    def is_clean(self) -> bool:
        """Whether nothing is at fault."""
        return not self.faults
