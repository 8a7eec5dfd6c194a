"""Fillings of a board with distinct numbers from 1 to `n`, whose neighbours sum to primes.

`shape` is `"3x3"`, `"1x8"` for a path, or `"ring:8"`. Every job also takes the `Rules`, `threads`
and, if it returns just once, `progress`, as the sudoku jobs do.

Fillings are arrays of shape (rows, columns), of the smallest unsigned type that holds the sum of
two numbers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import Progress, call, exact, seed_or_drawn, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Rules", "count", "fillings", "find", "rank", "sample"]

Numbers = NDArray[np.unsignedinteger[Any]]


class Rules(TypedDict, total=False):
    """Which fillings are meant, and how they are found."""

    #: The sums that neighbours may have: a name such as `"prime"` or `"square"`, or numbers.
    sums: str | Iterable[int]
    #: Pinned cells, as in `{"r1c1": 1}`.
    fix: Mapping[str, int]
    #: Of the fillings that are turns or mirrorings of each other, only the smallest.
    distinct: bool
    #: As for the command's `--method`.
    method: str


def _board(n: int, shape: str, rules: Rules) -> _native.Board:
    for name in rules.keys() - Rules.__annotations__.keys():
        raise TypeError(f"there is no `{name}`; the rules are {', '.join(Rules.__annotations__)}")
    sums = rules.get("sums", "prime")
    return _native.Board(
        whole("n", n, least=1, bits=32),
        shape,
        sums if isinstance(sums, str) else ",".join(map(str, sums)),
        [(cell, whole("fix", number, bits=32)) for cell, number in rules.get("fix", {}).items()],
        rules.get("distinct", False),
        rules.get("method", "auto"),
    )


def _shaped(numbers: Numbers, board: _native.Board, n: int) -> Numbers:
    return numbers.astype(np.min_scalar_type(2 * int(n)), copy=False).reshape(-1, *board.sides())


def count(
    n: int,
    shape: str = "3x3",
    *,
    threads: int | None = None,
    progress: Progress = None,
    **rules: Unpack[Rules],
) -> int:
    """Count the fillings, exactly.

    >>> count(100)
    70311837552
    >>> count(8, "ring:8", fix={"r1c1": 1})
    4
    """
    return _board(n, shape, rules).count(call(threads, progress))


def fillings(
    n: int,
    shape: str = "3x3",
    *,
    chunk: int = 65536,
    skip: int = 0,
    limit: int | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Iterator[Numbers]:
    """List the fillings in lexicographic order, in arrays of shape (`chunk`, rows, columns).

    The last array may be shorter. The first `skip` fillings are counted, not listed. Memory stays
    flat, and the search stops when the iterator is dropped.

    >>> [some.shape for some in fillings(12, chunk=500)]
    [(500, 3, 3), (268, 3, 3)]
    """
    board, how = _board(n, shape, rules), call(threads)
    (rows, columns), packed = board.sides(), np.dtype("u1" if n <= 255 else "<u2")
    size = whole("chunk", chunk, least=1, bits=40) * rows * columns * packed.itemsize
    first = whole("skip", skip, bits=128)
    most = None if limit is None else whole("limit", limit, bits=128)

    def arrays() -> Iterator[Numbers]:
        chunks = board.chunks(first, most, size, how)
        try:
            while (some := chunks.take()) is not None:
                yield _shaped(some.view(packed), board, n)
        finally:
            chunks.stop()

    return arrays()


def find(
    n: int,
    shape: str = "3x3",
    *,
    seed: int | None = None,
    patience: float = 30.0,
    **rules: Unpack[Rules],
) -> Numbers | None:
    """Find one filling of a board of up to 65,535 cells, or prove that there is none.

    If it can do neither in `patience` seconds, it raises `TimeoutError`.

    >>> find(400, "20x20").shape, find(9)
    ((20, 20), None)
    """
    if not patience > 0:
        raise ValueError(f"`patience` is {patience}; give a time above 0")
    board = _board(n, shape, rules)
    filling = board.find(seed_or_drawn(seed), patience, call(None))
    return None if filling is None else _shaped(np.array(filling, np.uint32), board, n)[0]


def sample(
    n: int,
    shape: str = "3x3",
    *,
    count: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **rules: Unpack[Rules],
) -> Numbers:
    """Draw `count` independent fillings, each exactly as likely as any other.

    >>> sample(100, count=5, seed=1).shape
    (5, 3, 3)
    """
    board = _board(n, shape, rules)
    rows, columns = board.sides()
    room = np.zeros((whole("count", count), rows * columns), np.uint32)
    if not board.sample(room, seed_or_drawn(seed), call(threads, progress)):
        raise ValueError("there is no filling to draw from")
    return _shaped(room, board, n)


def rank(
    fillings: ArrayLike,
    n: int,
    shape: str = "3x3",
    *,
    threads: int | None = None,
    progress: Progress = None,
    **rules: Unpack[Rules],
) -> Any:
    """Say how many fillings come before each of these in the listing, so that `skip` undoes it.

    One filling gives an `int`. Many give an array of `int64`, or of `int` if one is larger.

    >>> rank(next(fillings(100, skip=10**10, limit=1))[0], 100)
    10000000000
    """
    board, given = _board(n, shape, rules), np.asarray(fillings)
    rows, columns = board.sides()
    axes = 2 if given.shape[-2:] == (rows, columns) else int(given.shape[-1:] == (rows * columns,))
    if given.dtype.kind not in "iu":
        raise TypeError(f"`fillings` holds {given.dtype}; give integers")
    if not axes:
        raise ValueError(f"`fillings` has the shape {given.shape}; give (k, {rows}, {columns})")
    numbers = given.reshape(-1, rows * columns)
    for index, cell in np.argwhere((numbers < 1) | (numbers > n))[:1]:
        raise ValueError(f"the filling at index {index} has {numbers[index, cell]}; give 1 to {n}")
    ranks = board.rank(np.ascontiguousarray(numbers, np.uint32), call(threads, progress))
    return exact(ranks, given.shape[:-axes])
