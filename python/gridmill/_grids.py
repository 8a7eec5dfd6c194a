"""Turns whatever holds puzzles or answers into what the native jobs take, and results back."""

import json
import math
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import whole
from ._numbers import Cells, Layout, Numbers, is_column, is_null, stacked


class HasArray(Protocol):
    """Anything that NumPy can view, such as a pandas column or a tensor."""

    def __array__(self) -> NDArray[Any]: ...


#: One grid or many: integers with 0 for a blank, strings, or records as dicts.
Grids: TypeAlias = str | bytes | int | HasArray | Iterable[Any]
#: A string, a grid's cells, or in a tuple why it is neither.
Item: TypeAlias = str | bytes | Cells | tuple[str]

_TEXT = (str, bytes)
_VALUES = bytes(range(10))
#: Up to so many cells are checked sooner as bytes than by NumPy.
_FEW_CELLS = 4096
#: A float holds every whole number up to this.
_EXACT_FLOAT = 2**53
_LOST_DIGITS = ("it is a float, which has lost digits; read the column with `dtype=str`",)


class Kind(TypedDict, total=False):
    """The size and the rules of puzzles that do not show them, and how their cells are written."""

    #: The side of a grid, from 4 to 25.
    size: int | None
    #: The rows and the columns of a box, by default as square as can be and wider than high.
    box: tuple[int, int] | None
    #: One name or several, as for the command's `--variant`.
    variant: str | Iterable[str]
    #: Jigsaw regions in the place of the boxes: a label for each cell, in a string or an array.
    regions: str | ArrayLike | None
    #: The symbols of strings in order, as in `"0-9A-F"`.
    symbols: str | None
    #: Numbers in arrays and lists, given or returned, are the cell's value plus this.
    offset: int


class Settings(NamedTuple):
    """A `Kind`, checked."""

    native: _native.Settings
    offset: int

    @classmethod
    def of(cls, kind: Kind) -> "Settings":
        """Check the arguments."""
        if not kind:
            return _USUAL
        for name in kind.keys() - Kind.__annotations__.keys():
            raise TypeError(f"there is no `{name}`; a kind has {', '.join(Kind.__annotations__)}")
        size, variant, regions = kind.get("size"), kind.get("variant", ""), kind.get("regions")
        if not isinstance(regions, str | None):
            regions = " ".join(map(str, np.ravel(regions)))
        offset = whole("offset", kind.get("offset", 0), least=-1, bits=6)
        native = _native.Settings(
            None if size is None else whole("size", size),
            kind.get("box"),
            variant if isinstance(variant, str) else ",".join(variant),
            regions,
            kind.get("symbols"),
            offset,
        )
        return cls(native, offset)


_USUAL = Settings(_native.Settings(None, None, "", None, None, 0), 0)


class Batch(NamedTuple):
    """The items of one argument."""

    #: Those that are readable: a row each if all are classic 9x9 puzzles.
    puzzles: Cells | _native.Puzzles
    #: The axes over which the input has its items: none if it is one.
    outer: tuple[int, ...]
    #: The axes of a grid, if they were more than one row.
    square: tuple[int, ...]
    #: By index, why each other item is no puzzle.
    unreadable: dict[int, str]
    offset: int

    def room(self, copies: int = 1) -> Cells:
        """Make a row for so many copies of each readable item, as long as the largest needs."""
        width = 81 if isinstance(self.puzzles, np.ndarray) else self.puzzles.width
        return np.zeros((len(self.puzzles) * copies, width), np.uint8)

    def places(self) -> NDArray[np.intp]:
        """Give the index of each readable item."""
        return np.delete(np.arange(math.prod(self.outer)), list(self.unreadable))

    def spread(self, values: NDArray[Any], filler: Any = 0) -> NDArray[Any]:
        """From a value for each readable item, make one for each item, in the input's shape."""
        if self.unreadable:
            found = values
            values = np.full((math.prod(self.outer), *found.shape[1:]), filler, found.dtype)
            values[self.places()] = found
        return values.reshape(self.outer + values.shape[1:])

    def grids(self, rows: Cells) -> NDArray[Any]:
        """From a grid for each readable item, make one for each item, written as the input is."""
        lengths = self.lengths()
        rows = with_offset(self.spread(rows) if self.unreadable else rows, self.offset)
        if lengths is None:
            return rows.reshape(self.outer + (self.square or rows.shape[-1:]))
        return ragged(rows, self.spread(lengths))

    def rows(self) -> Cells:
        """Give the cells of the readable items."""
        return self.puzzles if isinstance(self.puzzles, np.ndarray) else self.puzzles.rows()

    def own_grids(self) -> NDArray[Any]:
        """Give the items' clues, written as the input is."""
        return self.grids(self.rows())

    def selected(self, mask: NDArray[np.bool_]) -> "Batch":
        """Keep some items of a whole batch."""
        own = self.puzzles
        kept = own[mask] if isinstance(own, np.ndarray) else own.selected(mask.tolist())
        return self._replace(puzzles=kept, outer=(len(kept),))

    def sizes(self) -> tuple[int | None, list[int]]:
        """Give what is equal in two batches whose items have the same sizes."""
        lengths = self.lengths()
        return self.side(), [] if lengths is None else lengths.tolist()

    def lengths(self) -> NDArray[np.intp] | None:
        """Give the cells in each readable item, if they differ."""
        return None if isinstance(self.puzzles, np.ndarray) else self.puzzles.lengths()

    def side(self) -> int | None:
        """Give the side that all readable items have, if there is one."""
        if isinstance(self.puzzles, np.ndarray):
            return 9
        return math.isqrt(self.puzzles.width) if self.lengths() is None else None

    def whole(self, name: str) -> "Batch":
        """Refuse a batch with an item that is no puzzle."""
        for index, cause in sorted(self.unreadable.items())[:1]:
            raise ValueError(f"`{name}`{f' at index {index}' if self.outer else ''}: {cause}")
        return self


def with_offset(values: Cells, offset: int) -> NDArray[Any]:
    """Write cells as numbers. They are `uint8`, unless a blank is negative."""
    if offset < 0:
        return values.astype(np.int8) + np.int8(offset)
    return values + np.uint8(offset) if offset else values


def ragged(rows: NDArray[Any], lengths: NDArray[np.intp]) -> NDArray[Any]:
    """Make an array of arrays, with so much of each row."""
    grids = np.empty(len(rows), object)
    for index, (row, length) in enumerate(zip(rows, lengths, strict=True)):
        grids[index] = row[:length]
    return grids


def read_puzzles(
    grids: Grids, settings: Settings, name: str = "puzzles", solutions: Any = None
) -> Batch:
    """Read an argument. Of many items, those that are no puzzle are just noted.

    A string of another size than its neighbours is damage, unless its solution is as long.
    """
    if settings is _USUAL and isinstance(grids, np.ndarray) and (batch := _as_it_lies(grids)):
        return batch
    layout = Layout(name, settings.native.side, settings.offset, are_answers=False)
    found = _numbers_or_items(grids, layout)
    if isinstance(found, Numbers):
        cells, outer, inner, unreadable = found
        if unreadable:
            cells = np.delete(cells, list(unreadable), axis=0)
        is_plain = cells.shape[1] == 81 and settings.native.is_plain
        puzzles = cells if is_plain else settings.native.puzzles(cells)
        batch = Batch(puzzles, outer, inner if len(inner) > 1 else (), unreadable, settings.offset)
    else:
        items, outer = found
        side = layout.side or _side_of_numbers(items)
        plain = [item if type(item) is str else _item(item, layout, side) for item in items]
        puzzles, unreadable, remarks = settings.native.parse(plain, _indexable(solutions))
        for remark in dict.fromkeys(remarks):
            warnings.warn(remark, stacklevel=4)
        batch = Batch(puzzles, outer, _square(items, layout), unreadable, settings.offset)
    return batch if batch.outer else batch.whole(name)


def _as_it_lies(array: NDArray[Any]) -> Batch | None:
    """Take the usual array at once, since one puzzle is solved in some microseconds."""
    shape = array.shape
    is_flat = shape[-1:] == (81,) and len(shape) <= 2
    if array.dtype != np.uint8 or not array.flags.c_contiguous or not (is_flat or shape == (9, 9)):
        return None
    is_few = array.size <= _FEW_CELLS
    if array.tobytes().translate(None, _VALUES) if is_few else array.max() > 9:
        return None
    outer, square = (shape[:-1], ()) if is_flat else ((), shape)
    return Batch(array.reshape(-1, 81), outer, square, {}, 0)


def read_answers(grids: Grids, name: str, given: Batch, offset: int) -> Cells | list[Item]:
    """Read an answer for each item of `given`, however odd, and keep those of the readable ones."""
    layout = Layout(name, given.side(), offset, are_answers=True)
    found = _numbers_or_items(grids, layout, given.outer)
    answers: Cells | list[Item]
    if isinstance(found, Numbers):
        answers = found.cells
    else:
        answers = [item if type(item) is str else _item(item, layout, None) for item in found[0]]
        lost = sum(answer is _LOST_DIGITS for answer in answers)
        if lost > 1 and lost == sum(not is_null(item) for item in found[0]):
            raise TypeError(
                f"`{name}` holds floats, which have lost digits; read it with `dtype=str`"
            )
    if len(answers) != math.prod(given.outer):
        raise ValueError(
            f"{len(answers)} {name} for {math.prod(given.outer)} puzzles; give one each"
        )
    if not given.unreadable:
        return answers
    places = given.places()
    return [answers[at] for at in places] if isinstance(answers, list) else answers[places]


def _numbers_or_items(
    grids: Any, layout: Layout, outer: tuple[int, ...] | None = None
) -> Numbers | tuple[list[Any], tuple[int, ...]]:
    """Read all grids as one array if they are one, and else list them, with their axes."""
    if isinstance(grids, str | bytes | int | np.integer):
        return [grids], ()
    if hasattr(grids, "__array__") or isinstance(grids, bytearray | memoryview):
        array = np.asarray(grids)
        if array.dtype.kind not in "OSTU":
            is_one_each = array.ndim == 1 and (array.shape == outer or is_column(array))
            return (array.tolist(), array.shape) if is_one_each else layout.read(array)
        if not array.ndim:
            return _numbers_or_items(array.tolist(), layout)
        items = array.tolist()
        if array.ndim > 1 and any(isinstance(item, _TEXT) for item in array.flat):
            raise TypeError(f"`{layout.name}` is a table with strings; give one of its columns")
    elif isinstance(grids, Iterable) and not isinstance(grids, Mapping):
        items = list(grids)
    else:
        kind = type(grids).__name__
        raise TypeError(f"`{layout.name}` is a {kind}; give integer arrays or strings")
    numbers = None if any(isinstance(item, _TEXT) for item in items) else stacked(items)
    if numbers is None:
        return items, (len(items),)
    if numbers.ndim == 1 and (numbers.shape == outer or is_column(numbers)):
        return items, (len(items),)
    return layout.read(numbers)


def _indexable(grids: Any) -> Any:
    return grids if isinstance(grids, list | tuple) else np.asarray(grids)


def _is_number(item: object) -> bool:
    return isinstance(item, int | float | np.integer | np.floating) and not is_null(item)


def _side_of_numbers(items: list[Any]) -> int:
    """Find the size of puzzles that were read as numbers, and have so lost their leading zeros."""
    numbers = (item for item in items if type(item) is not str and _is_number(item))
    texts = [str(int(number)) for number in numbers if abs(number) != math.inf]
    if not texts:
        return 9
    # The median, so that one odd item costs no other.
    length = sorted(map(len, texts))[len(texts) // 2]
    highest = sorted(map(max, texts))[len(texts) // 2]
    return next((side for side in (4, 6, 8) if length <= side**2 and highest <= str(side)), 9)


def _item(item: Any, layout: Layout, side: int | None) -> Item:
    """Bring one item among others into a native form. A number is padded to a `side`."""
    if isinstance(item, _TEXT):
        return item
    if is_null(item):
        return ("it is null",)
    if _is_number(item):
        return _digits(item, side)
    if layout.are_answers and (reply := _last_turn(item)) is not None:
        return reply
    if isinstance(item, Mapping):
        return json.dumps(
            {key: item[key] for key in item if not is_null(item[key])}, default=_for_json
        )
    array = stacked(item)
    if array is None or not array.ndim:
        return (f"{item!r:.40} is no grid",)
    try:
        found = layout.read(array)
    except (TypeError, ValueError) as error:
        return (str(error).replace(f"`{layout.name}`", "it").replace("the grid at index 0", "it"),)
    if found.outer:
        return (f"it has the shape {array.shape}, which is not one grid",)
    return (found.unreadable[0],) if found.unreadable else found.cells[0]


def _digits(number: Any, side: int | None) -> Item:
    if isinstance(number, float | np.floating) and not math.fabs(number) < _EXACT_FLOAT:
        return _LOST_DIGITS
    if int(number) <= 0:
        return (f"it is the number {number}",)
    return str(int(number)).zfill((side or 0) ** 2)


def _last_turn(item: Any) -> str | None:
    """Give the text of a chat message, or of the last in a list, as trainers pass completions."""
    if isinstance(item, list | np.ndarray) and len(item) and isinstance(item[-1], Mapping):
        item = item[-1]
    is_reply = isinstance(item, Mapping) and item.get("role", "assistant") == "assistant"
    return item["content"] if is_reply and isinstance(item.get("content"), str) else None


def _for_json(value: Any) -> Any:
    return None if is_null(value) else value.tolist() if hasattr(value, "tolist") else str(value)


def _square(items: list[Any], layout: Layout) -> tuple[int, ...]:
    """Give the axes of the first item that is a grid of numbers, if it has two."""
    if any(isinstance(item, _TEXT) and item for item in items):
        return ()
    for item in items:
        if not isinstance(_item(item, layout, None), tuple):
            shape = np.shape(stacked(item))  # type: ignore[arg-type]
            return shape if len(shape) == 2 and shape[0] == shape[1] else ()
    return ()
