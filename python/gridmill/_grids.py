"""Turns whatever holds grids into the contiguous bytes that the native jobs take."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native


class HasArray(Protocol):
    """Anything that NumPy can view, such as a pandas column or a tensor."""

    def __array__(self) -> NDArray[Any]: ...


#: One grid or many: integers with 0 for a blank, or strings.
Grids: TypeAlias = str | bytes | HasArray | Iterable[Any]
Cells: TypeAlias = NDArray[np.uint8]

_TEXT = (str, bytes)
_SIDES = range(4, 26)


class Batch(NamedTuple):
    """Grids, a row of `cells` each."""

    cells: Cells
    #: The axes over which the input has its grids: none if it is one grid.
    outer: tuple[int, ...]
    #: The axes of a grid.
    inner: tuple[int, ...]
    #: The index and the cause of each item that is no grid. Its row is blank.
    unreadable: list[tuple[int, str]]

    def shaped(self, cells: Cells) -> Cells:
        """Give `cells` the input's shape."""
        return cells.reshape(self.outer + self.inner)

    def is_readable(self) -> NDArray[np.bool_]:
        """Say for each row whether its item is a grid."""
        mask = np.ones(len(self.cells), np.bool_)
        mask[[index for index, _ in self.unreadable]] = False
        return mask

    def whole(self, name: str) -> "Batch":
        """Refuse a batch with an item that is no grid."""
        for index, cause in self.unreadable[:1]:
            raise ValueError(f"`{name}`{f' at index {index}' if self.outer else ''}: {cause}")
        return self


class Reader(NamedTuple):
    """Reads one argument."""

    name: str = "puzzles"
    #: Answers may be anything: what is no digit becomes a blank.
    are_answers: bool = False
    #: The side of a grid in an array, or `None` for that which its shape shows.
    side: int | None = 9

    def read(self, grids: Grids) -> Batch:
        """Give a row for each grid. Of many strings, those that are no grid are just noted."""
        if isinstance(grids, np.ndarray) and grids.dtype.kind in "iu":
            return self._array(grids)
        if isinstance(grids, _TEXT):
            one = self._strings([grids])._replace(outer=())
            return one if self.are_answers else one.whole(self.name)
        if hasattr(grids, "__array__") or isinstance(grids, bytearray | memoryview):
            array = np.asarray(grids)
            if array.dtype.kind not in "OSTU":
                return self._array(array)
            return self._items(array.tolist()) if array.ndim else self.read(array.tolist())
        if isinstance(grids, Iterable) and not isinstance(grids, Mapping):
            return self._items(list(grids))
        kind = type(grids).__name__
        raise TypeError(f"`{self.name}` is a {kind}; give integer arrays or strings")

    def whole(self, grids: Grids) -> Batch:
        """Read, and refuse any item that is no grid."""
        return self.read(grids).whole(self.name)

    def _strings(self, items: list[Any]) -> Batch:
        if self.side not in (9, None):
            raise TypeError(f"`{self.name}` holds strings; give other sizes than 9 as integers")
        cells, unreadable = _native.parse(items, (None, None))
        return Batch(cells.reshape(-1, 81), (len(items),), (81,), unreadable)

    def _items(self, items: list[Any]) -> Batch:
        if not items or any(isinstance(item, _TEXT) for item in items):
            if self.are_answers:
                items = [item if isinstance(item, _TEXT) else "" for item in items]
            return self._strings(items)
        array = _integers(items)
        if array is not None:
            return self._array(array)
        cells, unreadable = np.zeros((len(items), 81), np.int64), []
        for index, item in enumerate(items):
            grid, place = _integers(item), f"`{self.name}` at index {index}"
            if grid is not None and grid.shape in ((81,), (9, 9)):
                cells[index] = grid.reshape(81)
            elif self.are_answers:
                unreadable.append((index, "it is no grid of 81 integers"))
            elif grid is None:
                raise TypeError(f"{place} is {item!r:.40}; give a grid of integers")
            else:
                raise ValueError(f"{place} has the shape {grid.shape}; give 81 cells")
        return self._array(cells)._replace(unreadable=unreadable)

    def _array(self, array: NDArray[Any]) -> Batch:
        if array.dtype.kind not in "iu":
            raise TypeError(f"`{self.name}` holds {array.dtype}; give integers, 0 for a blank")
        side, axes = self._grid_axes(array.shape)
        if self.are_answers:
            array = np.where((array < 0) | (array > side), 0, array)
        elif array.dtype != np.uint8 or side != 9:
            # The native jobs check the usual bytes, without the GIL and in the same words.
            check_cells(array, side)
        cells = np.ascontiguousarray(array, np.uint8).reshape(-1, side * side)
        return Batch(cells, array.shape[:-axes], array.shape[-axes:], [])

    def _grid_axes(self, shape: tuple[int, ...]) -> tuple[int, int]:
        """Find the side of a grid, and how many axes it takes. A square is one grid."""
        last, sides = shape[-1] if shape else 0, _SIDES if self.side is None else (self.side,)
        if last in sides and shape[-2:] == (last, last):
            return last, 2
        if (side := math.isqrt(last)) in sides and side * side == last:
            return side, 1
        side = self.side or 9
        raise ValueError(
            f"`{self.name}` has the shape {shape}; "
            f"give (n, {side * side}), (n, {side}, {side}), or one grid"
        )


PUZZLES = Reader()


def check_cells(array: NDArray[Any], side: int) -> None:
    """Refuse a number that is neither a clue nor a blank."""
    if array.size and (array.min() < 0 or array.max() > side):
        cells = array.reshape(-1, side, side)
        index, row, column = np.argwhere((cells < 0) | (cells > side))[0]
        raise ValueError(
            f"the grid at index {index} has {cells[index, row, column]} at "
            f"r{row + 1}c{column + 1}; give 1 to {side} for a clue or 0 for a blank"
        )


def _integers(nested: Any) -> NDArray[np.integer[Any]] | None:
    """Stack nested sequences, if they are of one shape and hold integers."""
    try:
        array = np.asarray(nested)
        if array.dtype == object and array.ndim:
            # pandas holds a list of lists as an array of arrays.
            array = np.asarray([_plain(item) for item in array])
    except ValueError:
        return None
    return array if array.dtype.kind in "iu" else None


def _plain(item: Any) -> Any:
    return item.tolist() if isinstance(item, np.ndarray) else item


def room(grids: int, width: int = 81) -> Cells:
    """Make room for a job's grids."""
    return np.zeros((grids, width), np.uint8)
