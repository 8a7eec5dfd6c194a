"""The examples in the manual and in the docstrings print what they show."""

import doctest
import subprocess
import sys
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from common import PROJECT, cells, completes

from gridmill import prime, sudoku

PAGE = (PROJECT / "docs/python.md").read_text()


@pytest.mark.parametrize("module", [sudoku, prime])
def test_docstrings(module: ModuleType) -> None:
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 3) == (0, True)


def test_the_page(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(PROJECT)
    examples = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "page", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 10) == (0, True)


def test_the_script_curates_a_parquet_set() -> None:
    script = PROJECT / "examples/curate.py"
    assert script.read_text().split("\n\n", 1)[1] in PAGE
    made = sudoku.generate(12, 1)
    puzzles, solutions = sudoku.to_strings(made), sudoku.to_strings(np.asarray(made.solutions))
    train = pd.DataFrame({"id": range(12), "puzzle": puzzles, "solution": solutions})
    train.loc[2, "solution"] = solutions[3]
    train.loc[4, "puzzle"] = puzzles[4][1:]
    train.to_parquet("train.parquet")
    leak = sudoku.minimize(sudoku.shuffle(solutions[7:8])).puzzles
    pd.DataFrame({"puzzle": sudoku.to_strings(leak)}).to_parquet("test.parquet")
    words = [sys.executable, str(script), "train.parquet", "test.parquet", "out.parquet"]
    assert subprocess.check_output(words) == b"2 faults, 1 leaks or copies, 900 rows\n"
    out = pd.read_parquet("out.parquet")
    assert out["id"].tolist()[::100] == [0, 1, 3, 5, 6, 8, 9, 10, 11]
    assert completes(cells(out["solution"]), cells(out["puzzle"]))
    assert np.array_equal(sudoku.rate(puzzles[out["id"][::100]]).ratings, out["rating"][::100])
