"""The examples in the manual and in the docstrings print what they show."""

import doctest
import json
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from common import PROJECT, completes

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


def test_the_script_does_the_whole_round() -> None:
    script = PROJECT / "examples/curate.py"
    assert script.read_text().split("\n\n", 1)[1] in PAGE
    made = sudoku.generate(40, 1)
    puzzles, solutions = sudoku.to_strings(made), sudoku.to_strings(np.asarray(made.solutions))
    data = pd.DataFrame({"id": range(40), "puzzle": puzzles, "solution": solutions})
    data.loc[2, "solution"] = solutions[3]
    data.loc[4, "puzzle"] = puzzles[4][1:]
    pd.concat([data, data[:1]]).to_csv("all.csv", index=False)
    test = data.drop(index=[2, 4])
    test = test[sudoku.split(test["puzzle"], "train=9,test=1")["test"]]
    replies = ["No.", *(f"<answer>{solution}</answer>" for solution in test["solution"][1:])]
    Path("replies").write_text("\n".join(json.dumps({"response": each}) for each in replies))
    printed = subprocess.check_output(
        [sys.executable, script, "all.csv", "out", "replies"]
    ).decode()
    tests = len(test)
    counts = f"2 faults, {38 - tests} to train, {tests} to test\n{tests - 1} of {tests} right\n"
    assert (printed, tests > 1) == (counts, True)
    with np.load("out/train.npz") as train:
        assert len(train["inputs"]) == 100 * (38 - tests)
        assert completes(train["labels"] - 1, train["inputs"] - 1)
    assert pd.read_csv("out/scores.csv")["score"].tolist() == [0] + [1] * (tests - 1)
