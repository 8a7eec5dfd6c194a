"""Sudoku in bulk.

Puzzles are integers of shape (n, 81) or (n, 9, 9), with 0 for a blank, in an array, a list or a
pandas column; or strings; or one puzzle in any of these forms. Grids come back as `uint8` arrays of
the input's shape, which for strings is (n, 81).

Every job takes `threads`, by default all cores, and `progress`: `True` for a line on standard
error, or a function that is called with `(done, total)` now and then, and at the end.
"""

import math
import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Progress, call, exact, seed_or_drawn, whole
from ._grids import PUZZLES, Batch, Cells, Grids, Reader, check_cells, room
from ._results import (
    UNREADABLE,
    Audit,
    Drawn,
    Explanation,
    Fault,
    Minimized,
    Puzzles,
    Rated,
    Records,
    Sifted,
    Solved,
    Step,
)

__all__ = [
    "Audit",
    "Drawn",
    "Explanation",
    "Fault",
    "Grids",
    "Minimized",
    "Puzzles",
    "Rated",
    "Records",
    "Sifted",
    "Solved",
    "Step",
    "canon",
    "check",
    "count",
    "dedupe",
    "explain",
    "generate",
    "minimize",
    "rate",
    "read",
    "shuffle",
    "solve",
    "to_strings",
]

Variant = Literal["classic", "diagonal", "windoku"]

_FATES = np.array(["kept", "duplicate", "leaked"])


def solve(
    puzzles: Grids,
    threads: int | None = None,
    *,
    first: bool = False,
    size: int | None = None,
    variant: Variant = "classic",
    progress: Progress = None,
) -> Solved:
    """Solve puzzles, and prove each solution unique unless `first` settles for any one.

    Arrays may have grids with a side from 4 to 25. (16, 16) is one grid, unless `size` is 4.

    >>> result = solve(["." * 81, "11" + "." * 79, "too short"])
    >>> result.verdicts.tolist(), result.solutions[0, :9].tolist()
    (['several', 'invalid', 'unreadable'], [1, 2, 3, 4, 5, 6, 7, 8, 9])
    """
    given, how = Reader(side=size).read(puzzles), call(threads, progress)
    solutions = room(*given.cells.shape)
    if solutions.shape[1] == 81 and variant == "classic":
        codes = _native.solve(given.cells, solutions, first, how)
    else:
        check_cells(given.cells, math.isqrt(solutions.shape[1]))
        codes = _native.solve_any(given.cells, solutions, variant, first, how)
    return Solved(_judged(given, codes, solutions), given.shaped(solutions))


def _judged(given: Batch, codes: NDArray[np.uint8], *answers: NDArray[Any]) -> NDArray[np.uint8]:
    """Take back what a job said of the blank rows that stand for unreadable items."""
    for index, _ in given.unreadable:
        codes[index] = UNREADABLE
        for answer in answers:
            answer[index] = 0
    return codes.reshape(given.outer)


def count(
    puzzles: Grids,
    limit: int | None = None,
    threads: int | None = None,
    *,
    size: int | None = None,
    variant: Variant = "classic",
    progress: Progress = None,
) -> Any:
    """Count each puzzle's solutions, or stop at `limit`. It takes the sizes that `solve` does.

    One puzzle gives an `int`. Many give an array of `int64`, or of `int` if one is larger.

    >>> count("." * 81, limit=1000)
    1000
    """
    given, how = Reader(side=size).whole(puzzles), call(threads, progress)
    limit = None if limit is None else whole("limit", limit, least=1, bits=128)
    if given.cells.shape[1] == 81 and variant == "classic":
        return exact(_native.count(given.cells, limit, how), given.outer)
    check_cells(given.cells, math.isqrt(given.cells.shape[1]))
    return exact(_native.count_any(given.cells, variant, limit, how), given.outer)


def rate(puzzles: Grids, threads: int | None = None, *, progress: Progress = None) -> Rated:
    """Rate puzzles by the hardest step that a person needs.

    >>> rate(generate(2, seed=1, clues=60)).grades.tolist()
    ['easy', 'easy']
    """
    given = PUZZLES.read(puzzles)
    codes, different, places = _native.rate(given.cells, call(threads, progress))
    columns = zip((np.nan, False, "", ""), *different, strict=True)
    return Rated(
        _judged(given, codes), *(np.array(each)[places.reshape(given.outer)] for each in columns)
    )


def explain(
    puzzles: Grids,
    steps: int | None = None,
    threads: int | None = None,
    *,
    progress: Progress = None,
) -> Any:
    """Give the steps by which a person could solve each puzzle, or just the first few.

    One puzzle gives an `Explanation`, and many give a list of them.
    """
    given = PUZZLES.read(puzzles)
    most = None if steps is None else whole("steps", steps, least=1)
    found = _native.explain(given.cells, most, call(threads, progress))
    told = [Explanation(verdict, [Step(*step) for step in some]) for verdict, some in found]
    for index, _ in given.unreadable:
        told[index] = Explanation("unreadable", [])
    return told if given.outer else told[0]


def canon(puzzles: Grids, threads: int | None = None, *, progress: Progress = None) -> Cells:
    """Give each grid's minlex form, which equivalent grids share."""
    given = PUZZLES.whole(puzzles)
    forms = room(len(given.cells))
    _native.canon(given.cells, forms, call(threads, progress))
    return given.shaped(forms)


def minimize(puzzles: Grids, threads: int | None = None, *, progress: Progress = None) -> Minimized:
    """Remove clues from each puzzle until none can go without a second solution."""
    given = PUZZLES.read(puzzles)
    minimal = room(len(given.cells))
    codes = _native.minimize(given.cells, minimal, call(threads, progress))
    return Minimized(_judged(given, codes), given.shaped(minimal))


def _solutions(
    puzzles: Grids, given: Batch, solutions: Grids | None, *, are_answers: bool = False
) -> Batch | None:
    """Read the solutions that were passed, or else those that came with the puzzles."""
    if solutions is None and isinstance(puzzles, Puzzles):
        solutions = puzzles.solutions
    if solutions is None:
        return None
    found = Reader("solutions", are_answers).read(solutions)
    if len(found.cells) != len(given.cells):
        raise ValueError(
            f"{len(found.cells)} solutions for {len(given.cells)} puzzles; give one each"
        )
    return found


def shuffle(
    puzzles: Grids,
    solutions: Grids | None = None,
    *,
    copies: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Drawn:
    """Make `copies` random equivalents of each puzzle, with its solution in step.

    The copies of a puzzle stand together, as after `numpy.repeat(..., copies, axis=0)`. One copy of
    one puzzle has that puzzle's shape.

    >>> shuffle(generate(10, seed=1), copies=5, seed=2).puzzles.shape
    (50, 81)
    """
    given = PUZZLES.whole(puzzles)
    answers = _solutions(puzzles, given, solutions)
    each, drawn = whole("copies", copies, least=1), seed_or_drawn(seed)

    def copy(grids: Batch) -> Cells:
        made = room(len(grids.cells) * each)
        _native.shuffle(grids.cells, made, each, drawn, call(threads, progress))
        return grids.shaped(made) if each == 1 else made.reshape(-1, *grids.inner)

    return Drawn(copy(given), None if answers is None else copy(answers.whole("solutions")), drawn)


def generate(
    count: int = 1,
    seed: int | None = None,
    *,
    symmetry: Literal["none", "rotate180", "rotate90", "mirror", "diagonal"] = "none",
    clues: int | tuple[int, int] | None = None,
    needs: Literal["singles", "locked", "search", "deep-search"] | None = None,
    rating: tuple[float, float] | None = None,
    patience: int = 1_000_000,
    threads: int | None = None,
    progress: Progress = None,
) -> Drawn:
    """Make `count` puzzles with one solution each: those that the command prints for this seed.

    They are minimal, unless `clues` gives their number, or its least and most; `rating` gives
    the lowest and highest rating. After `patience` tries
    in a row that miss the request, it raises `ValueError`.
    """
    if clues is not None:
        least, most = clues if isinstance(clues, tuple | list) else (clues, clues)
        clues = whole("clues", least), whole("clues", most)
    drawn, patience = seed_or_drawn(seed), whole("patience", patience)
    request = dict(
        seed=drawn, symmetry=symmetry, clues=clues, needs=needs, rating=rating, patience=patience
    )
    puzzles, solutions = room(whole("count", count)), room(count)
    _native.generate(request, puzzles, solutions, call(threads, progress))
    return Drawn(puzzles, solutions, drawn)


def dedupe(
    puzzles: Grids,
    against: Grids | None = None,
    *,
    by: Literal["puzzle", "solution"] = "puzzle",
    threads: int | None = None,
    progress: Progress = None,
) -> Sifted:
    """Keep the first of each class of equivalent puzzles, but none that is like one in `against`.

    By `solution`, puzzles are alike if their solutions are equivalent. One that has not exactly one
    solution is compared as a puzzle.

    >>> train = generate(3, seed=1)
    >>> dedupe(shuffle(generate(5, seed=1)), against=train).fates.tolist()
    ['leaked', 'leaked', 'leaked', 'kept', 'kept']
    """
    given = PUZZLES.whole(puzzles)
    barred = Reader("against").whole([] if against is None else against)
    codes = _native.dedupe(given.cells, barred.cells, by, call(threads, progress))
    keep, answers = codes == 0, _solutions(puzzles, given, None)
    solutions = None if answers is None else answers.cells[keep].reshape(-1, *answers.inner)
    return Sifted(given.cells[keep].reshape(-1, *given.inner), solutions, _FATES[codes], keep)


def check(
    puzzles: Grids,
    solutions: Grids | None = None,
    *,
    minimal: bool = False,
    threads: int | None = None,
    progress: Progress = None,
) -> Audit:
    """Audit puzzles, and score `solutions`, such as labels or a model's predictions.

    A puzzle is at fault unless it has exactly one solution and, with `minimal`, no clue to spare. A
    solution that is unfinished, malformed or missing is wrong.

    >>> data = generate(4, seed=1)
    >>> check(data.puzzles, [*data.solutions[:3], None]).puzzle_accuracy
    0.75
    """
    given = PUZZLES.read(puzzles)
    answers = _solutions(puzzles, given, solutions, are_answers=True)
    places = np.flatnonzero(given.is_readable())
    rows = places if given.unreadable else slice(None)
    cells = None if answers is None else answers.cells[rows]
    found = _native.check(given.cells[rows], cells, minimal, call(threads, progress))
    malformed = dict(answers.unreadable if answers else [])
    faults = [(index, f"unreadable: {cause}") for index, cause in given.unreadable]
    for row, cause in found["faults"]:
        index = int(places[row])
        is_malformed = index in malformed and cause.startswith("wrong solution")
        faults.append((index, f"wrong solution: {malformed[index]}" if is_malformed else cause))
    faults.sort(key=lambda fault: fault[0])
    ok = np.ones(len(given.cells), np.bool_)
    ok[[index for index, _ in faults]] = False
    tally = dict(found["verdicts"], unreadable=len(given.unreadable))
    return Audit(
        ok.reshape(given.outer),
        [Fault(*fault) for fault in faults],
        {verdict: puzzles for verdict, puzzles in tally.items() if puzzles},
        found["wrong_solutions"],
        found["puzzle_accuracy"],
        found["cell_accuracy"],
    )


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    column: str | int | None = None,
    solution_column: str | int | None = None,
    input_format: str = "auto",
    strict: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Records:
    """Read files in any format that the command reads, as arrays of shape (n, 81).

    `column` and `solution_column` are names, or numbers from 1, for where those are ambiguous. An
    unreadable record raises `ValueError`; with `strict=False` it is only listed in `faults`.
    """
    files = {
        "paths": [paths] if isinstance(paths, str | os.PathLike) else list(paths),
        "column": None if column is None else str(column),
        "solution_column": None if solution_column is None else str(solution_column),
        "input_format": input_format,
        "strict": strict,
    }
    found = _native.read(files, call(threads, progress))
    faults = [Fault(*fault) for fault in found["faults"]]
    if faults and strict:
        raise ValueError(f"{faults[0].cause} (`strict=False` leaves such records out)")
    puzzles, solutions = found["puzzles"].reshape(-1, 81), found["solutions"].reshape(-1, 81)
    names = list(map(dict(found["names"]).get, range(len(puzzles)))) if found["names"] else None
    return Records(puzzles, solutions if len(solutions) else None, names, faults)


def to_strings(grids: Grids, blank: Literal[".", "0"] = ".") -> NDArray[np.str_]:
    """Write each grid as 81 characters, as for a column of a data frame.

    >>> str(to_strings([[1, 2] + [0] * 79])[0][:5])
    '12...'
    """
    given = Reader("grids").whole(grids)
    if blank not in (".", "0"):
        raise ValueError(f"`blank` is {blank!r}; give '.' or '0'")
    check_cells(given.cells, 9)
    symbols = np.array([blank, *"123456789"])
    return symbols[given.cells].view("U81").reshape(given.outer)
