"""Ways to fill a board with different numbers from 1 to `n`, so that neighbours sum to primes.

`shape` is `"3x3"`, `"1x8"` for a path, `"ring:8"`, `"cylinder:3x4"` or `"torus:4x4"`. The
keywords of `Rules` give any other board, other numbers, and other rules for neighbours. Without `n`
or `numbers`, there are as many numbers as cells, except that 3x3 gets 12.

All functions but `find` take `threads`. `count`, `sample` and `rank` also take `progress`, as the
sudoku functions do.

A filling is an array of shape (rows, columns). Its type is the smallest unsigned one that can hold
the sum of two of its numbers.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import Progress, call, exact, seed_or_drawn, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Rules", "count", "fillings", "find", "rank", "sample"]

Numbers = NDArray[np.unsignedinteger[Any]]
Pairs = Union[str, "os.PathLike[str]", Iterable[Iterable[int]]]


class Rules(TypedDict, total=False):
    """Which fillings are meant, and how they are found."""

    #: In place of `shape`: pairs of neighbouring cells, numbered from 1, or a file of them.
    board: Pairs
    #: In place of `n`: the numbers to choose from, also as text such as `"0..9,14"`.
    numbers: str | Iterable[int]
    #: The sums that neighbours may have: numbers, or text such as `"square"` or `"prime,4..9"`.
    #: All rules that are given must hold. With none, sums are prime.
    sums: str | Iterable[int]
    #: The differences that neighbours may have, given as `sums` are.
    differences: str | Iterable[int]
    #: Whether neighbours must not share a factor.
    coprime: bool
    #: The pairs of numbers that may be neighbours, in either order, or a file of them.
    pairs: Pairs
    #: Pinned cells, as in `{"r1c1": 1}`.
    fix: Mapping[str, int]
    #: Whether to take turned, mirrored and shifted fillings as one, and keep the smallest.
    distinct: bool
    #: As for the command's `--method`.
    method: str


def _listed(name: str, numbers: str | Iterable[int] | None) -> str | None:
    if numbers is None or isinstance(numbers, str):
        return numbers
    if not (text := ",".join(str(whole(name, number, bits=32)) for number in numbers)):
        raise ValueError(f"`{name}` is empty; give at least one number")
    return text


def _paired(name: str, pairs: Pairs | None) -> str | list[tuple[int, ...]] | None:
    if pairs is None or isinstance(pairs, (str, os.PathLike)):
        return None if pairs is None else os.fspath(pairs)
    listed = [tuple(whole(name, number, bits=32) for number in pair) for pair in pairs]
    for index, pair in enumerate(listed):
        if len(pair) != 2:
            raise ValueError(f"`{name}` has {pair} at index {index}; give two numbers")
    return listed


def _board(n: int | None, shape: str, rules: Rules) -> _native.Board:
    for name in rules.keys() - Rules.__annotations__.keys():
        raise TypeError(f"there is no `{name}`; the rules are {', '.join(Rules.__annotations__)}")
    numbers = _listed("numbers", rules.get("numbers"))
    board = _paired("board", rules.get("board"))
    if n is not None and numbers is not None:
        raise ValueError("give `n` or `numbers`, and not both")
    if board is not None and shape != "3x3":
        raise ValueError("give `shape` or `board`, and not both")
    if n is not None:
        numbers = f"1..{whole('n', n, least=1, bits=32)}"
    elif numbers is None and board is None and shape == "3x3":
        numbers = "1..12"
    return _native.Board(
        numbers,
        shape,
        board,
        {
            "sums": _listed("sums", rules.get("sums")),
            "differences": _listed("differences", rules.get("differences")),
            "coprime": rules.get("coprime", False),
            "pairs": _paired("pairs", rules.get("pairs")),
        },
        [(cell, whole("fix", number, bits=32)) for cell, number in rules.get("fix", {}).items()],
        rules.get("distinct", False),
        rules.get("method", "auto"),
    )


def _shaped(numbers: Numbers, board: _native.Board) -> Numbers:
    wide = numbers.astype(np.min_scalar_type(2 * board.largest()), copy=False)
    return wide.reshape(-1, *board.sides())


def count(
    n: int | None = None,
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
    >>> count(shape="ring:12", numbers=range(12), differences="prime", distinct=True)
    2215
    """
    return _board(n, shape, rules).count(call(threads, progress))


def fillings(
    n: int | None = None,
    shape: str = "3x3",
    *,
    chunk: int = 65536,
    skip: int = 0,
    limit: int | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Iterator[Numbers]:
    """List the fillings in lexicographic order, in arrays of shape (`chunk`, rows, columns).

    The last array may be shorter. The first `skip` fillings are counted, not listed. Memory does
    not grow, and the search stops when the iterator is dropped.

    >>> [some.shape for some in fillings(12, chunk=500)]
    [(500, 3, 3), (268, 3, 3)]
    """
    board, how = _board(n, shape, rules), call(threads)
    (rows, columns), packed = board.sides(), np.dtype("u1" if board.largest() <= 255 else "<u2")
    size = whole("chunk", chunk, least=1, bits=40) * rows * columns * packed.itemsize
    first = whole("skip", skip, bits=128)
    most = None if limit is None else whole("limit", limit, bits=128)

    def arrays() -> Iterator[Numbers]:
        chunks = board.chunks(first, most, size, how)
        try:
            while (some := chunks.take()) is not None:
                yield _shaped(some.view(packed), board)
        finally:
            chunks.stop()

    return arrays()


def find(
    n: int | None = None,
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
    return None if filling is None else _shaped(np.array(filling, np.uint32), board)[0]


def sample(
    n: int | None = None,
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
    return _shaped(room, board)


def rank(
    fillings: ArrayLike,
    n: int | None = None,
    shape: str = "3x3",
    *,
    threads: int | None = None,
    progress: Progress = None,
    **rules: Unpack[Rules],
) -> Any:
    """Say how many fillings come before each of these in the listing: the reverse of `skip`.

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
    for index, cell in np.argwhere((numbers < 0) | (numbers > board.largest()))[:1]:
        found = f"the filling at index {index} has {numbers[index, cell]}"
        raise ValueError(f"{found}; give numbers up to {board.largest()}")
    ranks = board.rank(np.ascontiguousarray(numbers, np.uint32), call(threads, progress))
    return exact(ranks, given.shape[:-axes])
