"""Finds the grids in arrays and lists of numbers: their shape, their offset, and one-hot cells."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.uint8]

SIDES = range(4, 26)
_FOR_SCORES = "if these are scores for each digit, give each cell's best digit, as from `argmax`"
#: A number above this is no cell, but a whole grid whose digits were read as one number.
_MOST_IN_A_CELL = 999
#: So many answers show how all are written.
_SAMPLE = 16


class Numbers(NamedTuple):
    """Grids of one size, a row of `cells` each."""

    cells: Cells
    #: The axes over which the input has its grids: none if it is one grid.
    outer: tuple[int, ...]
    #: The axes of a grid.
    inner: tuple[int, ...]
    #: By index, the grids that have a null cell, and which it is.
    unreadable: dict[int, str]


def is_null(item: Any) -> bool:
    """Say whether this is how Python, NumPy or pandas writes a missing value."""
    is_nan = isinstance(item, float | np.floating) and math.isnan(item)
    return item is None or is_nan or type(item).__name__ == "NAType"


def stacked(nested: Any) -> NDArray[Any] | None:
    """Stack nested sequences, if they are of one shape and hold numbers. A null becomes NaN."""
    try:
        array = np.asarray(nested)
        if array.dtype == object and array.ndim:
            # pandas holds a list of lists as an array of arrays.
            array = np.asarray(_plain(array))
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def _plain(item: Any) -> Any:
    if isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.dtype == object):
        return [_plain(each) for each in item]
    return math.nan if is_null(item) else item


def is_column(array: NDArray[Any]) -> bool:
    """Say whether each number is a whole grid, as when `pandas.read_csv` has read its digits."""
    return array.ndim == 1 and 2 * int((array <= _MOST_IN_A_CELL).sum()) <= len(array)


class Layout(NamedTuple):
    """How to read the numbers of one argument."""

    name: str
    #: The side of a grid, or `None` for that which the shape shows.
    side: int | None
    offset: int
    #: Answers may be anything: what is no digit becomes a blank.
    are_answers: bool

    def read(self, array: NDArray[Any]) -> Numbers:
        """Give a row for each grid."""
        if array.dtype.kind not in "biuf":
            raise TypeError(f"`{self.name}` holds {array.dtype}; give integers, 0 for a blank")
        if array.ndim > 1 and (digits := self._from_one_hot(array)) is not None:
            return self._replace(offset=0)._read_digits(digits)
        if array.dtype == np.bool_:
            raise TypeError(f"`{self.name}` holds bool, and is not one-hot; give integers")
        return self._read_digits(array)

    def _read_digits(self, array: NDArray[Any]) -> Numbers:
        side, axes = self._grid_axes(array)
        cells = array.reshape(-1, side * side)
        unreadable: dict[int, str] = {}
        if self.are_answers:
            self._refuse_unscorable(cells[:_SAMPLE], side)
        if self.offset or cells.dtype != np.uint8 or cells.max(initial=0) > side:
            cells, unreadable = self._values(cells, side)
        cells = np.ascontiguousarray(cells, np.uint8)
        return Numbers(cells, array.shape[:-axes], array.shape[-axes:], unreadable)

    def _values(self, numbers: NDArray[Any], side: int) -> tuple[NDArray[Any], dict[int, str]]:
        """Take the offset off, and deal with the numbers that are neither a clue nor a blank."""
        is_cell = (numbers >= self.offset) & (numbers <= side + self.offset)
        if numbers.dtype.kind == "f":
            is_cell &= numbers == np.floor(numbers)
        if is_cell.all():
            return numbers.astype(np.int16) - self.offset if self.offset else numbers, {}
        values = np.where(is_cell, numbers, 0).astype(np.int16) - self.offset * is_cell
        if self.are_answers:
            return values, {}
        is_null = np.isnan(numbers)
        for index, cell in np.argwhere(~is_cell & ~is_null)[:1]:
            raise ValueError(
                f"the grid at index {index} has {numbers[index, cell]} at {_name(cell, side)}; "
                + _advice(numbers, side, self.offset)
            )
        rows = np.flatnonzero(is_null.any(axis=1))
        return values, {int(row): f"{_name(is_null[row].argmax(), side)} is null" for row in rows}

    def _refuse_unscorable(self, numbers: NDArray[Any], side: int) -> None:
        """Refuse answers that would all be wrong for the way in which they are written."""
        if len(numbers) < 2:
            return
        if numbers.dtype.kind == "f" and np.mean(_has_fraction(numbers)) > 0.5:
            raise ValueError(f"`{self.name}` holds fractions; {_FOR_SCORES}")
        # These have each digit as often as a solution has, but for being shifted.
        shifts = np.sort(numbers, axis=1) - np.repeat(np.arange(1, side + 1), side)
        shifts = shifts[(shifts == shifts[:, :1]).all(axis=1), 0]
        if 2 * (shifts != self.offset).sum() > len(numbers):
            shift = int(np.median(shifts))
            raise ValueError(
                f"the digits of `{self.name}` run from {1 + shift} to {side + shift}; subtract "
                f"{shift - self.offset}, or give `offset={shift}` and puzzles written likewise"
            )

    def _grid_axes(self, array: NDArray[Any]) -> tuple[int, int]:
        """Find the side of a grid, and how many axes it takes. A square is one grid."""
        shape, sides = array.shape, SIDES if self.side is None else (self.side,)
        last = shape[-1] if shape else 0
        root = math.isqrt(last)
        is_flat = root in sides and root * root == last
        is_square = last in sides and shape[-2:] == (last, last)
        if is_square and not (is_flat and self._are_rows_grids(array, root)):
            return last, 2
        if is_flat:
            return root, 1
        side = self.side or 9
        raise ValueError(
            f"`{self.name}` has the shape {shape}; "
            f"give (n, {side * side}), (n, {side}, {side}), or one grid"
        )

    def _are_rows_grids(self, square: NDArray[Any], side: int) -> bool:
        """Tell sixteen 4×4 grids from one of 16×16: they have more clues in a row than digits."""
        clues = (square > self.offset).sum(axis=-1)
        return bool((square <= side + self.offset).all() and (clues > side).any())

    def _from_one_hot(self, array: NDArray[Any]) -> NDArray[Any] | None:
        """Give the digits of an array that has an axis for them, before or after those of cells."""
        layouts = self._one_hot_layouts(array.shape)
        if not layouts or array.size == 0:
            return None
        if array.max() != 1 or array.min() != 0 or _has_fraction(array).any():
            if self._has_grid_shape(array.shape) and not _has_fraction(array).any():
                return None
            raise ValueError(
                f"`{self.name}` has the shape {array.shape}, but is not one-hot; {_FOR_SCORES}"
            )
        best, *others = sorted((_Reading.of(array, *each) for each in layouts), key=_Reading.faults)
        if best.crowded and not self.are_answers:
            raise ValueError(f"`{self.name}` looks one-hot, but some cell has several digits")
        if any(other.rivals(best) for other in others):
            raise ValueError(
                f"`{self.name}` is one-hot, but its digits may lie along either of two axes; "
                "give the digits themselves, as from `argmax`"
            )
        return best.digits

    def _has_grid_shape(self, shape: tuple[int, ...]) -> bool:
        sides = SIDES if self.side is None else (self.side,)
        return any(shape[-1] == side * side or shape[-2:] == (side, side) for side in sides)

    def _one_hot_layouts(self, shape: tuple[int, ...]) -> list[tuple[int, int]]:
        """List each axis that may hold the digits, with the side of the grids."""
        layouts = []
        for axis, grid in [
            (-1, shape[-3:-1]),
            (-3, shape[-2:]),
            (-1, shape[-2:-1]),
            (-2, shape[-1:]),
        ]:
            # (9, 81) is nine grids.
            if len(shape) <= len(grid) or (axis == -2 and len(shape) == 2):
                continue
            side = grid[0] if len(grid) == 2 else math.isqrt(grid[0])
            is_grid = side in SIDES and self.side in (None, side) and math.prod(grid) == side * side
            if is_grid and side <= shape[axis] <= side + 1 + max(self.offset, 1):
                layouts.append((axis, side))
        return layouts


class _Reading(NamedTuple):
    """One way to read a one-hot array. Of two ways to read a cube, the wrong one breaks rules."""

    digits: Cells
    #: The cells that have several digits.
    crowded: int
    #: The digits that stand in their box already.
    repeats: int

    @classmethod
    def of(cls, one_hot: NDArray[Any], axis: int, side: int) -> "_Reading":
        """Read the last `side` places along `axis` as the digits, and any before as a blank."""
        cells = np.moveaxis(one_hot, axis, -1) != 0
        marks, is_crowded = cells[..., -side:], cells.sum(axis=-1) > 1
        digits = ((marks.argmax(axis=-1) + 1) * (marks.any(axis=-1) & ~is_crowded)).astype(np.uint8)
        high = max(rows for rows in range(1, math.isqrt(side) + 1) if side % rows == 0)
        boxes = digits.reshape(-1, side // high, high, high, side // high).swapaxes(2, 3)
        boxes = np.sort(boxes.reshape(-1, side), axis=1)
        repeats = (boxes[:, 1:] == boxes[:, :-1]) & (boxes[:, 1:] != 0)
        return cls(digits, int(is_crowded.sum()), int(repeats.sum()))

    def faults(self) -> tuple[int, int]:
        """Rank it."""
        return self.crowded, self.repeats

    def rivals(self, best: "_Reading") -> bool:
        """Say whether it gives other grids than the `best`, and is not clearly worse."""
        is_close = self.crowded == best.crowded and self.repeats <= 2 * best.repeats
        return is_close and not np.array_equal(self.digits, best.digits)


def _has_fraction(numbers: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(numbers.dtype.kind == "f" and np.abs(np.modf(numbers)[0]) > 0)


def _name(cell: Any, side: int) -> str:
    return f"r{cell // side + 1}c{cell % side + 1}"


def _advice(numbers: NDArray[Any], side: int, offset: int) -> str:
    """Say which numbers are cells, and which offset would make all of these so."""
    least, most = np.nanmin(numbers), np.nanmax(numbers)
    usual = f"give {offset + 1} to {offset + side} for a clue or {offset} for a blank"
    fits = least % 1 == 0 and float(most) - float(least) <= side and least != offset
    return usual + (f", or `offset={int(least)}`" if fits else "")
