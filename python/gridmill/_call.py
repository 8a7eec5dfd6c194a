"""The arguments that jobs share: threads, progress, seeds and counts."""

import operator
import secrets
import sys
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

#: `True` shows a line on standard error. A function is called with `(done, total)`.
Progress: TypeAlias = bool | Callable[[int, int | None], object] | None
Reporter: TypeAlias = Callable[[str, int, int | None, float | None, bool], object]
Call: TypeAlias = tuple[int | None, Reporter | None]


def call(threads: int | None, progress: Progress = None) -> Call:
    """Say how a native job is to run."""
    if threads is not None:
        threads = whole("threads", threads, least=1)
    if progress is None or isinstance(progress, bool):
        return threads, _show if progress else None
    if not callable(progress):
        raise TypeError(f"`progress` is {progress!r}; give True, or a function of (done, total)")
    return threads, lambda _unit, done, total, _fraction, _is_last: progress(done, total)


def _show(unit: str, done: int, total: int | None, fraction: float | None, is_last: bool) -> None:
    share = 1.0 if is_last else done / total if total else fraction
    line = f"{done:,} {unit}" + ("" if share is None else f" ({share:.0%})")
    print(f"\r{line:<50}", end="\n" if is_last else "", file=sys.stderr, flush=True)


def whole(name: str, value: SupportsIndex, least: int = 0, bits: int = 64) -> int:
    """Check that the argument `name` is a whole number that the library can take."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` is {value!r}; give a whole number") from None
    if not least <= number < 1 << bits:
        raise ValueError(f"`{name}` is {number}; give at least {least}, and less than 2**{bits}")
    return number


def seed_or_drawn(seed: int | None) -> int:
    """Check a seed, or draw one from the system, so that forked workers get different ones."""
    return secrets.randbits(64) if seed is None else whole("seed", seed)


def exact(counts: list[int], shape: tuple[int, ...]) -> Any:
    """Give counts this shape, in a type that holds them all. Without axes, that is an `int`."""
    if not shape:
        return counts[0]
    fits = max(counts, default=0) <= np.iinfo(np.int64).max
    return np.array(counts, np.int64 if fits else object).reshape(shape)
