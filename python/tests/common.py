"""Test data, and a plain check of solutions that shares nothing with gridmill."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill import sudoku

PROJECT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("gridmill"))
LINES = (PROJECT / "data/hard.txt").read_text().split()[:40]


def cells(lines: Any) -> NDArray[np.uint8]:
    return np.array([[int(cell) for cell in line.replace(".", "0")] for line in lines], np.uint8)


PUZZLES = cells(LINES)
SOLUTIONS = sudoku.solve(PUZZLES).solutions
SOLVED = ["".join(map(str, grid)) for grid in SOLUTIONS]


def completes(solutions: Any, puzzles: Any) -> bool:
    grids, clues = np.reshape(solutions, (-1, 9, 9)), np.reshape(puzzles, (-1, 9, 9))
    boxes = grids.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    units = np.sort(np.concatenate([grids, grids.swapaxes(1, 2), boxes]))
    return bool((units == np.arange(1, 10)).all() and ((clues == 0) | (clues == grids)).all())


def run(arguments: str, stdin: bytes = b"", code: int = 0) -> subprocess.CompletedProcess[str]:
    """Run the installed command in the present folder, and check its exit code."""
    ran = subprocess.run([COMMAND, *arguments.split()], input=stdin, capture_output=True)
    assert ran.returncode == code, ran.stderr
    return subprocess.CompletedProcess(ran.args, code, ran.stdout.decode(), ran.stderr.decode())
