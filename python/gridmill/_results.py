"""What the sudoku jobs return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._grids import Batch
from ._numbers import Cells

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

    #: In the input's shape. Of several solutions, the smallest. Without any, a grid of blanks.
    solutions: Cells


@dataclass(eq=False)
class Rated(Judged):
    """What `rate` finds. A puzzle that is not `unique` has NaN and empty strings."""

    #: On Sudoku Explainer's scale.
    ratings: NDArray[np.float64]
    #: The hardest step up to the first digit that is placed, and the very first step.
    to_first_digit: NDArray[np.float64]
    first_step: NDArray[np.float64]
    #: Whether the puzzle is harder than `up_to`, so that its rating is too low.
    is_lower_bound: NDArray[np.bool_]
    #: `easy`, `medium`, `hard` or `diabolical`.
    grades: NDArray[np.str_]
    #: The hardest technique that the puzzle needs.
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
    """Puzzles, perhaps with solutions. Every job takes this in the place of an array.

    It also keeps what an array cannot: the puzzles' rules, boxes, symbols and pencil marks.
    """

    puzzles: Cells
    solutions: Cells | None
    #: Unless they are classic 9x9 puzzles, all that is known of them.
    _batch: Batch | None = field(default=None, kw_only=True, repr=False)
    _offset: int = field(default=0, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if self._batch is not None:
            # Jobs would not see a change.
            self.puzzles.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An array is writeable again once it has been pickled.
        self.__dict__.update(state)
        self.__post_init__()

    def __len__(self) -> int:
        return len(self.puzzles)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.puzzles.astype(dtype or self.puzzles.dtype, copy=bool(copy))


@dataclass(eq=False)
class Minimized(Puzzles, Judged):
    """What `minimize` leaves. A puzzle whose verdict is not `unique` is as it was."""


@dataclass(eq=False)
class Candidates(Judged):
    """What `candidates` finds."""

    #: Whether some solution has each digit in each cell. The last axis is for the digits.
    marks: NDArray[np.bool_]


@dataclass(eq=False)
class Drawn(Puzzles):
    """What `generate` or `shuffle` makes."""

    #: The seed that gives the same puzzles again.
    seed: int


class Fault(NamedTuple):
    """What is wrong with a record."""

    #: Its index in the input, or `None` if a whole file is at fault.
    at: int | None
    cause: str


@dataclass(eq=False)
class Records(Puzzles):
    """What `read` finds. A record without a solution has blanks for it."""

    #: If the files have a model's answers: those, with blanks for one that holds no grid.
    predictions: Cells | None = field(repr=False)
    #: Each record's title or id, if any has one.
    names: list[str | None] | None = field(repr=False)
    #: The records that were left out.
    faults: list[Fault]

    def _has_only_predictions(self) -> bool:
        """Say whether `solutions` just repeats them, for want of any others."""
        if self.solutions is None or self.predictions is None:
            return self.solutions is None
        return all(map(np.array_equal, self.solutions, self.predictions))


@dataclass(eq=False)
class Sifted(Puzzles):
    """What `dedupe` keeps."""

    #: For each puzzle of the input: `kept`, `duplicate` or `leaked`.
    fates: NDArray[np.str_]
    #: For each puzzle of the input, whether it is kept. It also selects a data frame's rows.
    keep: NDArray[np.bool_]


@dataclass(eq=False)
class Split:
    """What `split` finds. `split["train"]` selects that part's rows of an array or a data frame."""

    #: For each puzzle, the name of its part, or an empty string if it has none.
    parts: NDArray[np.str_]
    #: By name, the number of puzzles in each part.
    sizes: Mapping[str, int]
    #: The puzzles that have no part, each with its verdict.
    faults: list[Fault] = field(repr=False)

    def __getitem__(self, part: str) -> NDArray[np.bool_]:
        if part not in self.sizes:
            raise KeyError(f"there is no part {part!r}; the parts are {', '.join(self.sizes)}")
        return np.asarray(self.parts == part)


@dataclass(eq=False)
class Audit(Judged):
    """What `check` finds. The answers that it scores are the predictions, or else the solutions."""

    #: For each puzzle, whether it has no fault.
    ok: NDArray[np.bool_]
    #: For each puzzle, whether its answer completes it.
    correct: NDArray[np.bool_]
    #: For each puzzle, its blank cells, and those that its answer has right.
    blanks: NDArray[np.int64]
    blanks_right: NDArray[np.int64]
    #: Every fault, in order.
    faults: list[Fault] = field(repr=False)
    #: How many puzzles got each verdict.
    tally: Mapping[str, int]
    wrong_solutions: int
    wrong_predictions: int
    #: The share of the answers that are right, from 0 to 1; `None` without any.
    puzzle_accuracy: float | None
    #: The share of the blank cells that they have right.
    cell_accuracy: float | None

    @property
    def is_clean(self) -> bool:
        """Whether nothing is at fault."""
        return not self.faults

    @property
    def scores(self) -> NDArray[np.float64]:
        """For each puzzle, the share of its blanks that are right. Only a correct answer gets 1."""
        # An answer can have every blank right, and still change a clue.
        share = np.minimum(self.blanks_right, self.blanks - 1) / np.maximum(self.blanks, 1)
        return np.where(self.correct, 1.0, np.maximum(share, 0.0))
