"""Sudoku in bulk.

Give puzzles in an array, a list or a pandas column, or give just one. A puzzle may be a string, a
dict, or integers with 0 for a blank, as in an array of shape (n, 81) or (n, 9, 9).

Grids come back as `uint8` arrays in the shape of the input. For strings, that is (n, cells). Grids
of several sizes come back as an array of arrays.

Every function takes the keywords of `Kind`: `size`, `box`, `variant`, `regions`, `symbols` and
`offset`. They add to the rules that a puzzle states itself.

Every function that searches also takes `threads`, which defaults to all cores, and `progress`.
`progress=True` shows a line on standard error. If it is a function, that is called with
`(done, total)` now and then, and at the end.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Progress, call, exact, seed_or_drawn, whole
from ._grids import Batch, Grids, Item, Kind, Settings, read_answers, read_puzzles
from ._numbers import Cells
from ._results import (
    UNREADABLE,
    VERDICTS,
    Audit,
    Candidates,
    Drawn,
    Explanation,
    Fault,
    Minimized,
    Puzzles,
    Rated,
    Records,
    Sifted,
    Solved,
    Split,
    Step,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Audit",
    "Candidates",
    "Drawn",
    "Explanation",
    "Fault",
    "Grids",
    "Kind",
    "Minimized",
    "Puzzles",
    "Rated",
    "Records",
    "Sifted",
    "Solved",
    "Split",
    "Step",
    "candidates",
    "canon",
    "check",
    "count",
    "dedupe",
    "explain",
    "generate",
    "list_solutions",
    "minimize",
    "rate",
    "read",
    "shuffle",
    "solve",
    "split",
    "to_strings",
]

_FATES = np.array(["kept", "duplicate", "leaked"])


def _given(puzzles: Grids, kind: Kind, name: str = "puzzles", solutions: Any = None) -> Batch:
    """Read an argument, which may be what another job gave."""
    settings = Settings.of(kind)
    if not isinstance(puzzles, Puzzles):
        return read_puzzles(puzzles, settings, name, solutions)
    if puzzles._batch is None:
        batch = read_puzzles(puzzles.puzzles, settings._replace(offset=puzzles._offset), name)
    else:
        batch = puzzles._batch._replace(puzzles=settings.native.applied(puzzles._batch.puzzles))
    return batch._replace(offset=kind.get("offset", puzzles._offset))


def _kept(batch: Batch) -> dict[str, Any]:
    """Give what a result keeps beside its arrays."""
    is_plain = isinstance(batch.puzzles, np.ndarray)
    return {"_batch": None if is_plain else batch, "_offset": batch.offset}


def solve(
    puzzles: Grids,
    threads: int | None = None,
    *,
    first: bool = False,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Solved:
    """Solve puzzles, and prove each solution unique. With `first`, stop at any one solution.

    >>> result = solve(["." * 81, "11" + "." * 79, "too short", None])
    >>> result.verdicts.tolist(), result.solutions[0, :9].tolist()
    (['several', 'invalid', 'unreadable', 'unreadable'], [1, 2, 3, 4, 5, 6, 7, 8, 9])
    """
    given = _given(puzzles, kind)
    solutions = given.room()
    codes = _native.solve(given.puzzles, solutions, first, call(threads, progress))
    return Solved(given.spread(codes, UNREADABLE), given.grids(solutions))


def count(
    puzzles: Grids,
    limit: int | None = None,
    threads: int | None = None,
    *,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Any:
    """Count each puzzle's solutions, or stop at `limit`.

    One puzzle gives an `int`. Many give an array of `int64`, or of `int` if one is larger.

    >>> count("." * 81, limit=1000), count("." * 16, variant="diagonal")
    (1000, 48)
    """
    given = _given(puzzles, kind).whole("puzzles")
    limit = None if limit is None else whole("limit", limit, least=1, bits=128)
    return exact(_native.count(given.puzzles, limit, call(threads, progress)), given.outer)


def list_solutions(
    puzzle: Grids,
    limit: int,
    threads: int | None = None,
    *,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Cells:
    """Give the first `limit` solutions of one puzzle, in lexicographic order.

    >>> to_strings(list_solutions("1..4.4..2..3.3..", 10)).tolist()
    ['1234341221434321', '1234342121434312']
    """
    given = _given(puzzle, kind).whole("puzzle")
    if len(given.puzzles) != 1:
        raise ValueError(f"`puzzle` holds {len(given.puzzles)} puzzles; give one, or use `count`")
    rows = given.room(whole("limit", limit))
    found = _native.list_solutions(given.puzzles, rows, call(threads, progress))
    return given._replace(outer=(found,)).grids(rows[:found].copy())


def candidates(
    puzzles: Grids, threads: int | None = None, *, progress: Progress = None, **kind: Unpack[Kind]
) -> Candidates:
    """Find the digits that each cell has in some solution. Smaller grids are padded with `False`.

    >>> candidates("1..4.4..2..3.3..").marks[6].tolist()
    [True, True, False, False]
    """
    given = _given(puzzles, kind)
    width = given.room(0).shape[1]
    sets = np.zeros((len(given.puzzles), width), np.uint32)
    codes = _native.candidates(given.puzzles, sets, call(threads, progress))
    marks = sets[..., None] >> np.arange(math.isqrt(width), dtype=np.uint32) & 1 == 1
    cells = given.square if given.square and given.side() else (width,)
    marks = marks.reshape(len(sets), *cells, math.isqrt(width))
    return Candidates(given.spread(codes, UNREADABLE), given.spread(marks))


def rate(
    puzzles: Grids,
    threads: int | None = None,
    *,
    up_to: float | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Rated:
    """Rate classic 9×9 puzzles by the hardest step that a person needs.

    The hardest take seconds each. To save that time, `up_to` stops at the first harder step.

    >>> rate(generate(2, seed=1, clues=60)).grades.tolist()
    ['easy', 'easy']
    """
    given = _given(puzzles, kind)
    codes, different, places = _native.rate(given.puzzles, up_to, call(threads, progress))
    columns = zip((np.nan, np.nan, np.nan, False, "", ""), *different, strict=True)
    places = given.spread(places)
    return Rated(given.spread(codes, UNREADABLE), *(np.array(each)[places] for each in columns))


def explain(
    puzzles: Grids,
    steps: int | None = None,
    threads: int | None = None,
    *,
    up_to: float | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Any:
    """Give the steps by which a person could solve each classic 9×9 puzzle, or just the first few.

    One puzzle gives an `Explanation`, and many give a list of them. `up_to` is as for `rate`.
    """
    given = _given(puzzles, kind)
    most = None if steps is None else whole("steps", steps, least=1)
    found = _native.explain(given.puzzles, most, up_to, call(threads, progress))
    told = [Explanation(verdict, [Step(*step) for step in some]) for verdict, some in found]
    for index in sorted(given.unreadable):
        told.insert(index, Explanation("unreadable", []))
    return told if given.outer else told[0]


def canon(
    puzzles: Grids, threads: int | None = None, *, progress: Progress = None, **kind: Unpack[Kind]
) -> Cells:
    """Give the canonical (minlex) form of each classic 4×4, 6×6 or 9×9 grid.

    Equivalent grids have the same form. Two grids are equivalent if renaming the digits,
    transposing, and reordering rows and columns without breaking the boxes makes them equal.
    """
    given = _given(puzzles, kind).whole("puzzles")
    forms = given.room()
    _native.canon(given.puzzles, forms, call(threads, progress))
    return given.grids(forms)


def minimize(
    puzzles: Grids, threads: int | None = None, *, progress: Progress = None, **kind: Unpack[Kind]
) -> Minimized:
    """Remove clues from each puzzle until none can go without a second solution."""
    given = _given(puzzles, kind)
    codes, minimal = _native.minimize(given.puzzles, call(threads, progress))
    made = given._replace(puzzles=minimal)
    return Minimized(given.spread(codes, UNREADABLE), made.own_grids(), None, **_kept(made))


def shuffle(
    puzzles: Grids,
    solutions: Grids | None = None,
    *,
    copies: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Drawn:
    """Make `copies` random equivalents (see `canon`) of each classic puzzle, and of its solution.

    The copies of a puzzle stand together, as after `numpy.repeat(..., copies, axis=0)`. One copy of
    one puzzle has that puzzle's shape.

    >>> shuffle(generate(10, seed=1), copies=5, seed=2).puzzles.shape
    (50, 81)
    """
    given = _given(puzzles, kind, solutions=solutions).whole("puzzles")
    each, drawn = whole("copies", copies, least=1), seed_or_drawn(seed)

    def copy(grids: Batch) -> Batch:
        rows = grids.room(each)
        own = _native.shuffle(grids.puzzles, rows, each, drawn, call(threads, progress))
        outer = grids.outer if each == 1 else (len(rows),)
        return grids._replace(puzzles=rows if own is None else own, outer=outer)

    made, answers = copy(given), _solutions_of(puzzles, given, solutions, kind)
    in_step = None if answers is None else copy(answers).own_grids()
    return Drawn(made.own_grids(), in_step, drawn, **_kept(made))


def _solutions_of(
    puzzles: Grids, given: Batch, solutions: Grids | None, kind: Kind
) -> Batch | None:
    """Read the solutions that were passed, or else those that came with the puzzles."""
    offset = given.offset
    if solutions is None and isinstance(puzzles, Puzzles):
        solutions, offset = puzzles.solutions, puzzles._offset
    if solutions is None:
        return None
    sized: Kind = {**kind, "offset": offset}
    if given.side() not in (9, None):
        sized["size"] = given.side()
    found = read_puzzles(solutions, Settings.of(sized), "solutions", puzzles).whole("solutions")
    if len(found.puzzles) != len(given.puzzles):
        count = len(found.puzzles)
        raise ValueError(f"{count} solutions for {len(given.puzzles)} puzzles; give one each")
    if found.sizes() != given.sizes():
        raise ValueError("`solutions` and `puzzles` differ in size; give each puzzle its own")
    return found._replace(puzzles=_native.like(given.puzzles, found.rows()), offset=given.offset)


def generate(
    count: int = 1,
    seed: int | None = None,
    *,
    symmetry: Literal["none", "rotate180", "rotate90", "mirror", "diagonal"] = "none",
    clues: int | tuple[int, int] | None = None,
    needs: Literal["singles", "locked", "search", "deep-search"] | None = None,
    rating: str | float | tuple[float, float] | None = None,
    patience: int = 1_000_000,
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Drawn:
    """Make `count` puzzles with one solution each: those that the command prints for this seed.

    They have no clue to spare, unless `clues` gives a number of clues, or a range as a pair.
    `rating` is a grade such as `"hard"`, one rating, or a range as a pair. With `variant="killer"`
    or `"jigsaw"`, each puzzle gets its own cages or regions, which `to_strings` can write. After
    `patience` puzzles in a row that do not fit the arguments, it raises `ValueError`.

    >>> rate(generate(2, seed=1, rating="hard")).grades.tolist()
    ['hard', 'hard']
    """
    if clues is not None:
        least, most = clues if isinstance(clues, tuple | list) else (clues, clues)
        clues = whole("clues", least), whole("clues", most)
    if rating is not None and not isinstance(rating, str):
        lowest, highest = rating if isinstance(rating, tuple | list) else (rating, rating)
        rating = lowest, highest
    drawn, patience, settings = seed_or_drawn(seed), whole("patience", patience), Settings.of(kind)
    request = dict(
        seed=drawn, symmetry=symmetry, clues=clues, needs=needs, rating=rating, patience=patience
    )
    shape = whole("count", count), (settings.native.side or 9) ** 2
    rows, solutions = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
    own = _native.generate(request, settings.native, rows, solutions, call(threads, progress))
    made = Batch(rows if own is None else own, (count,), (), {}, settings.offset)
    return Drawn(made.grids(rows), made.grids(solutions), drawn, **_kept(made))


def dedupe(
    puzzles: Grids,
    against: Grids | None = None,
    *,
    by: Literal["puzzle", "solution"] = "puzzle",
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Sifted:
    """Drop each puzzle that is equivalent (see `canon`) to an earlier one, or to one in `against`.

    It takes classic 4×4, 6×6 and 9×9 puzzles. `by="solution"` compares their solutions instead. A
    puzzle without exactly one solution is then still compared as a puzzle.

    >>> train = generate(3, seed=1)
    >>> dedupe(shuffle(generate(5, seed=1)), against=train).fates.tolist()
    ['leaked', 'leaked', 'leaked', 'kept', 'kept']
    """
    given = _given(puzzles, kind).whole("puzzles")
    barred = _given([] if against is None else against, kind, "against").whole("against")
    codes = _native.dedupe(given.puzzles, barred.puzzles, by, call(threads, progress))
    keep, answers = codes == 0, _solutions_of(puzzles, given, None, kind)
    kept = given.selected(keep)
    solutions = None if answers is None else answers.selected(keep).own_grids()
    return Sifted(kept.own_grids(), solutions, _FATES[codes], keep, **_kept(kept))


def split(
    puzzles: Grids,
    parts: Mapping[str, float] | str,
    *,
    seed: int = 0,
    by: Literal["puzzle", "solution"] | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Split:
    """Give each classic 4×4, 6×6 or 9×9 puzzle a part, by weights like `{"train": 9, "test": 1}`.

    Puzzles that are duplicates to `dedupe` get the same part: in any call, in the command, and in
    every later release. `by` is as for `dedupe`. It defaults to `"solution"` at 9×9, and to
    `"puzzle"` at smaller sizes, which have few different solutions.

    >>> made = generate(100, seed=1)
    >>> found = split(made, {"train": 9, "test": 1})
    >>> len(made.puzzles[found["test"]]) == found.sizes["test"]
    True
    """
    given = _given(puzzles, kind)
    text = parts if isinstance(parts, str) else [(name, float(parts[name])) for name in parts]
    how = call(threads, progress)
    names, places, faults = _native.split(given.puzzles, text, whole("seed", seed), by, how)
    sizes = np.bincount(places, minlength=len(names) + 1)[: len(names)].tolist()
    named = np.array([*names, ""])[given.spread(places, len(names))]
    return Split(named, dict(zip(names, sizes, strict=True)), _faults(given, faults))


def _faults(given: Batch, of_readable: list[tuple[int, str]]) -> list[Fault]:
    """Put the faults of the readable items among those of the others."""
    if not given.unreadable:
        return list(map(Fault._make, of_readable))
    places = given.places()
    faults = [(index, f"unreadable: {cause}") for index, cause in given.unreadable.items()]
    faults += [(int(places[row]), cause) for row, cause in of_readable]
    return list(map(Fault._make, sorted(faults, key=lambda fault: fault[0])))


def check(
    puzzles: Grids,
    solutions: Grids | None = None,
    predictions: Grids | None = None,
    *,
    minimal: bool = False,
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Audit:
    """Audit puzzles and their `solutions`, and score a model's `predictions`.

    A puzzle is at fault unless it has exactly one solution and, with `minimal`, no clue to spare.
    An answer is a grid, a reply in prose or a chat message. One that is unfinished, malformed or
    missing counts as wrong, and raises no error.

    >>> replies = ["<think>1111…</think> <answer>1234 3412 2143 4321</answer>", "I give up."]
    >>> audit = check([".2.43.1.2.4..321"] * 2, predictions=replies)
    >>> audit.correct.tolist(), audit.puzzle_accuracy
    ([True, False], 0.5)
    """
    given = _given(puzzles, kind, solutions=solutions)

    def answers(name: str, passed: Grids | None) -> Cells | list[Item] | None:
        if passed is not None:
            return read_answers(passed, name, given, given.offset)
        if isinstance(puzzles, Puzzles) and (own := getattr(puzzles, name, None)) is not None:
            return read_answers(own, name, given, puzzles._offset)
        return None

    labels = answers("solutions", solutions)
    # Those of a file stand back for answers that are passed.
    is_scored = solutions is None or predictions is not None
    guesses = answers("predictions", predictions) if is_scored else None
    if solutions is None and isinstance(puzzles, Records) and puzzles._has_only_predictions():
        labels = None
    found = _native.check(given.puzzles, labels, guesses, minimal, call(threads, progress))
    codes, ok, correct, blanks, blanks_right, faults, wrong_solutions = found
    correct, codes = given.spread(correct), given.spread(codes, UNREADABLE)
    scored = correct.size if guesses is not None else len(ok) if labels is not None else 0
    right, all_blanks = int(correct.sum()), int(blanks.sum())
    tally = zip(VERDICTS.tolist(), np.bincount(codes.ravel()).tolist(), strict=False)
    return Audit(
        codes,
        given.spread(ok),
        correct,
        given.spread(blanks),
        given.spread(blanks_right),
        _faults(given, faults),
        {verdict: puzzles for verdict, puzzles in tally if puzzles},
        wrong_solutions,
        0 if guesses is None else scored - right,
        right / scored if scored else None,
        int(blanks_right.sum()) / all_blanks if scored and all_blanks else None,
    )


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    column: str | int | None = None,
    solution_column: str | int | None = None,
    input_format: str = "auto",
    ignore: str | Iterable[str] = (),
    strict: bool = True,
    threads: int | None = None,
    progress: Progress = None,
    **kind: Unpack[Kind],
) -> Records:
    """Read files in any format that the command reads, as arrays of shape (n, cells).

    If it is not clear which columns hold the puzzles and the solutions, give `column` and
    `solution_column`, as names or as numbers from 1. `ignore` names keys that hold no rule. An
    unreadable record raises `ValueError`. With `strict=False`, it is left out and listed in
    `faults`.
    """
    settings = Settings.of(kind)
    files = {
        "paths": [paths] if isinstance(paths, str | os.PathLike) else list(paths),
        "column": None if column is None else str(column),
        "solution_column": None if solution_column is None else str(solution_column),
        "input_format": input_format,
        "ignore": [ignore] if isinstance(ignore, str) else list(ignore),
        "strict": strict,
    }
    found = _native.read(files, settings.native, call(threads, progress))
    puzzles, solutions, predictions, names, faults = found
    if faults and strict:
        raise ValueError(f"{faults[0][1]} (`strict=False` leaves such records out)")
    made = Batch(puzzles, (len(puzzles),), (), {}, settings.offset)
    return Records(
        made.own_grids(),
        None if solutions is None else made.grids(solutions),
        None if predictions is None else made.grids(predictions),
        list(map(dict(names).get, range(len(puzzles)))) if names else None,
        list(map(Fault._make, faults)),
        **_kept(made),
    )


def to_strings(
    grids: Grids, blank: Literal[".", "0"] = ".", **kind: Unpack[Kind]
) -> NDArray[np.str_]:
    """Write each grid on one line, as for a column of a data frame.

    A puzzle with rules of its own, such as cages, is written as an ISS string.

    >>> str(to_strings([[1, 2] + [0] * 79])[0][:5])
    '12...'
    """
    given = _given(grids, kind, "grids").whole("grids")
    if blank not in (".", "0"):
        raise ValueError(f"`blank` is {blank!r}; give '.' or '0'")
    if isinstance(given.puzzles, np.ndarray):
        return np.array([blank, *"123456789"])[given.puzzles].view("U81").reshape(given.outer)
    return np.array(given.puzzles.lines(blank), np.str_).reshape(given.outer)
