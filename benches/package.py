"""Times the installed package beside the installed command: python benches/package.py."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gridmill import sudoku

COUNT = 1_000_000
#: The share of the command's rate, the seconds for one puzzle, and the copies a second.
TARGETS = 0.9, 20e-6, 2e6
#: So many replies in prose are to be scored within these seconds.
REPLIES, REPLIES_TARGET = 64, 1e-3


def seconds(job: Callable[[], object], calls: int = 1) -> float:
    """Give the best of three timings, for one call."""
    return min(timeit.repeat(job, number=calls, repeat=3)) / calls


def command(*words: object) -> float:
    """Time the command, less the start of its interpreter."""

    def run(*words: object) -> None:
        line = [sys.executable, "-m", "gridmill", *map(str, words)]
        subprocess.run(line, stdout=subprocess.DEVNULL, check=True)

    return seconds(partial(run, "sudoku", *words, "-q")) - seconds(partial(run, "--version"))


def rewards() -> None:
    """Time the scoring of replies that think for about 2 KB, with a draft, and then answer."""
    made = sudoku.generate(REPLIES, 1)
    puzzles, replies = sudoku.to_strings(made).tolist(), []
    for solution in np.reshape(np.asarray(made.solutions), (-1, 9, 9)):
        rows = "\n".join(" ".join(map(str, row)) for row in solution)
        thought = "Row 3 lacks 4 and 7, and column 5 has a 7, so r3c5 is 4. " * 32
        replies.append(
            f"<think>{thought}\n{rows}</think>\nHere it is.\n<answer>\n{rows}\n</answer>"
        )
    untagged = [reply.replace("<answer>", "").replace("</answer>", "Done.") for reply in replies]
    for name, texts in [("tagged", replies), ("untagged", untagged)]:
        assert sudoku.check(puzzles, predictions=texts).correct.all()
        time = seconds(partial(sudoku.check, puzzles, predictions=texts), calls=100)
        print(f"{REPLIES} {name} replies: {time * 1e3:.2f} ms (target {REPLIES_TARGET * 1e3:.0f})")


def main(folder: Path) -> None:
    """Print each figure, with its target if it has one."""
    rewards()
    puzzles = sudoku.shuffle(sudoku.generate(1000, 1), copies=COUNT // 1000, seed=1).puzzles
    puzzles = np.random.default_rng(1).permutation(puzzles)
    strings, lines = sudoku.to_strings(puzzles), folder / "a.txt"
    lines.write_text("\n".join(strings))
    np.save(folder / "a.npy", puzzles)
    pd.DataFrame({"puzzle": strings}).to_parquet(folder / "a.parquet")
    for threads in [1, 2]:
        ours = COUNT / seconds(partial(sudoku.solve, puzzles, threads))
        share = ours * command("solve", lines, "-j", threads) / COUNT
        print(f"solve, {threads} threads: {ours:,.0f}/s, {share:.0%} (target {TARGETS[0]:.0%})")
    some = list(puzzles[:5000])
    each = seconds(lambda: [sudoku.solve(puzzle) for puzzle in some]) / len(some)
    print(f"solve, one puzzle: {each * 1e6:.1f} µs (target {TARGETS[1] * 1e6:.0f})")
    for name, time in [
        ("shuffle", seconds(partial(sudoku.shuffle, puzzles, threads=1))),
        ("the command's shuffle", command("shuffle", lines, "-j", 1)),
    ]:
        print(f"{name}: {COUNT / time:,.0f}/s (target {TARGETS[2]:,.0f})")
    for ending in ["txt", "npy", "parquet"]:
        time = command("solve", folder / f"a.{ending}", "-j", 1, "-o", folder / f"b.{ending}")
        print(f"the command's solve, {ending} to {ending}: {COUNT / time:,.0f}/s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
