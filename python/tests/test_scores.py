"""Scores, splits, and other sizes and rules."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from common import LINES, PUZZLES, SOLUTIONS, SOLVED, run

from gridmill import sudoku


@pytest.mark.parametrize("size", [4, 6, 9])
def test_a_plain_read_csv_scores_in_full(size: int) -> None:
    made = sudoku.generate(16, 1, size=size)
    grids = {"puzzle": made.puzzles, "solution": np.asarray(made.solutions)}
    columns = {name: sudoku.to_strings(each, "0", size=size) for name, each in grids.items()}
    text = pd.DataFrame(columns).to_csv(index=False)
    frame = pd.read_csv(io.StringIO(text))
    assert not isinstance(frame["solution"][0], str)
    assert sudoku.check(frame["puzzle"], frame["solution"]).ok.all()
    frame = pd.read_csv(io.StringIO(text + columns["puzzle"][0] + ",\n"))
    assert sudoku.check(frame["puzzle"], frame["solution"]).ok.tolist() == [True] * 16 + [False]
    assert sudoku.check(made.puzzles, made.solutions).ok.tolist() == [True] * 16


@pytest.mark.parametrize("odd", [None, "", "\ud800", [], [1] * 80, 7, 1e80, {"a": 1}, [[1], []]])
def test_one_odd_answer_costs_its_own_row(odd: Any) -> None:
    for form in [SOLVED, SOLUTIONS.tolist(), list(SOLUTIONS), list(map(int, SOLVED))]:
        audit = sudoku.check(LINES[:3], [form[0], odd, form[2]])
        assert audit.ok.tolist() == audit.correct.tolist() == [True, False, True]
        assert audit.scores.tolist() == [1, 0, 1]


def test_a_null_cell_costs_its_own_cell() -> None:
    rows: list[Any] = SOLUTIONS[:3].tolist()
    rows[1][LINES[1].index(".")] = None
    for column in [rows, pa.array(rows), pa.array(rows).to_pandas()]:
        audit = sudoku.check(LINES[:3], column)
        assert (audit.blanks - audit.blanks_right).tolist() == [0, 1, 0]


def test_answers_that_could_only_score_nothing_are_refused() -> None:
    with pytest.raises(TypeError, match="dtype=str"):
        sudoku.check(LINES, np.array(list(map(float, SOLVED))))
    with pytest.raises(ValueError, match="argmax"):
        sudoku.check(LINES, np.random.default_rng(1).normal(size=(40, 81, 11)))
    assert sudoku.check(LINES, [None] * 40).puzzle_accuracy == 0


def test_labels_are_audited_and_predictions_are_scored() -> None:
    replies: list[Any] = [
        f"<think>{SOLVED[1]}?</think> You gave me {LINES[0]}. <answer>{SOLVED[0]}</answer>",
        [{"role": "assistant", "content": f"It is \\boxed{{{SOLVED[1]}}}."}],
        f"<think>It must be {SOLVED[2]}",
        SOLVED[3],
        SOLVED[4],
    ]
    audit = sudoku.check([*LINES[:4], None], [*SOLVED[:3], SOLVED[0], None], replies)
    assert audit.correct.tolist() == [True, True, False, True, False]
    assert audit.ok.tolist() == [True, True, False, False, False]
    assert (audit.wrong_solutions, audit.wrong_predictions, audit.puzzle_accuracy) == (1, 2, 0.6)
    assert audit.verdicts[4] == "unreadable"


def test_a_changed_clue_does_not_get_a_full_score() -> None:
    answer = SOLUTIONS[0].copy()
    answer[np.flatnonzero(PUZZLES[0])[0]] = 0
    audit = sudoku.check(PUZZLES[0], answer)
    assert audit.blanks_right == audit.blanks
    assert 0.9 < audit.scores < 1


def test_the_predictions_of_a_file_are_read_and_scored() -> None:
    guesses = [SOLVED[0], "I cannot."]
    pd.DataFrame({"question": LINES[:2], "answer": SOLVED[:2], "prediction": guesses}).to_csv(
        "a.csv"
    )
    assert sudoku.check(sudoku.read("a.csv")).correct.tolist() == [True, False]


def test_a_split_is_the_commands_and_follows_the_documented_hash() -> None:
    found = sudoku.split([*LINES, None, "." * 81], {"train": 0.75, "test": 0.25}, seed=7)
    printed = run("sudoku split --parts test=1,train=3 --seed 7", "\n".join(LINES).encode()).stdout
    assert found.parts.tolist() == [*printed.split(), "", ""]
    assert found.faults == [(40, "unreadable: it is null"), (41, "several")]
    forms = sudoku.to_strings(sudoku.canon(SOLUTIONS))
    lots = [hashlib.sha256(f"7:{form}".encode()).digest()[0] for form in forms]
    assert found["test"][:40].tolist() == [lot < 64 for lot in lots]
    assert sum(found.sizes.values()) == 40


KINDS: list[Any] = [
    {"size": 4},
    {"box": (3, 2)},
    {"size": 6, "variant": ["diagonal"]},
    {"regions": "AAABBAABBCDDBCCDDECCDEEEE"},
    {"size": 6, "variant": "killer"},
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_results_keep_their_rules_from_job_to_job(kind: Any) -> None:
    made = sudoku.generate(3, 1, **kind)
    assert np.array_equal(sudoku.solve(made).solutions, np.asarray(made.solutions))
    assert sudoku.check(made).is_clean
    minimal = sudoku.minimize(made)
    assert sudoku.check(minimal, minimal=True).is_clean
    assert sudoku.count(minimal).tolist() == [1, 1, 1]
    assert np.array_equal(sudoku.candidates(made).marks.argmax(-1) + 1, np.asarray(made.solutions))
    flags = {} if kind.get("variant") == "killer" else kind
    lines = sudoku.to_strings(made)
    assert np.array_equal(sudoku.solve(lines, **flags).solutions, np.asarray(made.solutions))
    Path("a.txt").write_text("\n".join(lines))
    assert sudoku.check(sudoku.read("a.txt", **flags), made.solutions).is_clean


@pytest.mark.parametrize("kind", KINDS[:2], ids=str)
def test_small_grids_are_shuffled_sifted_and_split(kind: Any) -> None:
    made = sudoku.generate(4, 1, **kind)
    copies = sudoku.shuffle(made, copies=5)
    assert sudoku.check(copies).is_clean
    assert np.array_equal(sudoku.canon(copies), np.repeat(sudoku.canon(made), 5, axis=0))
    assert sudoku.check(sudoku.dedupe(copies)).puzzle_accuracy == 1
    assert not sudoku.dedupe(copies, made).keep.any()
    parts = [sudoku.split(each, "a=1,b=1").parts for each in (made, copies)]
    assert np.array_equal(np.repeat(parts[0], 5), parts[1])


def test_a_job_refuses_rules_that_it_cannot_honour() -> None:
    record = {"puzzle": LINES[0], "variant": "diagonal"}
    assert sudoku.solve([record]).verdicts[0] in ("none", "invalid")
    jobs: list[Any] = [sudoku.canon, sudoku.shuffle, sudoku.dedupe, sudoku.rate]
    for job in jobs:
        for puzzles, kind in [([json.dumps(record)], {}), (PUZZLES, {"variant": "diagonal"})]:
            with pytest.raises(ValueError, match="classic"):
                job(puzzles, **kind)
