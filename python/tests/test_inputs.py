"""Whatever holds puzzles gives the same result, or an error that names the place."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from common import LINES, PUZZLES, SOLUTIONS, completes

from gridmill import sudoku

FORMS: dict[str, Any] = {
    **{kind: PUZZLES.astype(kind) for kind in ["i1", "u2", ">i4", "i8", "u8", "f4", "O"]},
    "fortran": np.asfortranarray(PUZZLES),
    "strided": np.repeat(PUZZLES, 2, axis=1)[:, ::2],
    "reversed": PUZZLES[::-1].copy()[::-1],
    "read-only": np.frombuffer(PUZZLES.tobytes(), np.uint8).reshape(-1, 81),
    "lists": PUZZLES.tolist(),
    "arrays": list(PUZZLES),
    "strings": LINES,
    "zeros": tuple(line.replace(".", "0") for line in LINES),
    "with line ends": [line + "\r\n" for line in LINES],
    "blocks": [
        "\n".join(" ".join(map(str, row)) for row in grid.reshape(9, 9)) for grid in PUZZLES
    ],
    "unicode array": np.array(LINES),
    "bytes array": np.array(LINES, "S"),
    "series": pd.Series(LINES, index=range(100, 140)),
    "categories": pd.Series(LINES, dtype="category"),
    "series of arrays": pd.Series(list(PUZZLES)),
    "frame": pd.DataFrame(PUZZLES),
    "nullable frame": pd.DataFrame(PUZZLES, dtype="Int64"),
    "integers": pd.Series([int(line.replace(".", "0")) for line in LINES]),
    "records": [{"id": 1, "puzzle": line} for line in LINES],
    "prompts": [f"Solve this sudoku: {line}\nThink first." for line in LINES],
    "one-hot": np.eye(10, dtype=bool)[PUZZLES],
    "one-hot without blanks": np.eye(10, dtype=np.float32)[PUZZLES][..., 1:],
    "arrow": pa.chunked_array([LINES[:7], LINES[7:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_solutions(form: str) -> None:
    solved = sudoku.solve(FORMS[form])
    assert solved.solutions.dtype == np.uint8
    assert np.array_equal(solved.solutions, SOLUTIONS)
    assert completes(solved.solutions, PUZZLES)
    assert solved.verdicts.tolist() == ["unique"] * len(LINES)


@pytest.mark.parametrize("shape", [(81,), (9, 9), (0, 81), (9, 81), (9, 9, 9), (2, 3, 81)])
def test_results_have_the_shape_of_the_input(shape: tuple[int, ...]) -> None:
    puzzles = PUZZLES[: int(np.prod(shape)) // 81].reshape(shape)
    solved = sudoku.solve(puzzles)
    assert solved.solutions.shape == sudoku.canon(puzzles).shape == shape
    assert solved.verdicts.shape == shape[: -1 if shape[-1] == 81 else -2]
    assert completes(solved.solutions, puzzles)


def test_nested_lists_from_parquet_and_one_string() -> None:
    column = pa.array(PUZZLES.reshape(-1, 9, 9).tolist()).to_pandas()
    assert np.array_equal(sudoku.solve(column).solutions, SOLUTIONS.reshape(-1, 9, 9))
    assert sudoku.solve(LINES[0]).verdicts == "unique"
    assert sudoku.solve(iter(LINES)).solutions.shape == (40, 81)
    assert sudoku.solve([]).solutions.shape == (0, 81)


def test_a_bad_puzzle_gets_its_verdict_and_costs_no_other() -> None:
    no_solution = "12345678." + "." * 8 + "9" + "." * 63
    solved = sudoku.solve([LINES[0][1:], "11" + "." * 79, no_solution, "." * 81, "", LINES[0]])
    verdicts = ["unreadable", "invalid", "none", "several", "unreadable", "unique"]
    assert solved.verdicts.tolist() == verdicts
    assert not solved.solutions[[0, 1, 2, 4]].any()
    assert np.array_equal(solved.solutions[5], SOLUTIONS[0])


def with_cell(value: int, kind: str) -> Any:
    puzzles = PUZZLES.astype(kind)
    puzzles[3, 10] = value
    return puzzles


@pytest.mark.parametrize(
    ("puzzles", "error", "words"),
    [
        (with_cell(10, "u1"), ValueError, "index 3 has 10 at r2c2"),
        (with_cell(257, "i8"), ValueError, "index 3 has 257 at r2c2"),
        (with_cell(-1, "i1"), ValueError, "index 3 has -1 at r2c2"),
        (PUZZLES[:, :80], ValueError, r"shape \(40, 80\)"),
        (PUZZLES / 2, ValueError, "give 1 to 9 for a clue"),
        (PUZZLES + 1, ValueError, "`offset=1`"),
        (np.full((2, 81, 9), 0.1), ValueError, "not one-hot"),
        (pd.DataFrame({"id": 1, "puzzle": LINES}), TypeError, "one of its columns"),
        (PUZZLES > 0, TypeError, "bool"),
        (LINES[0][:80], ValueError, "80 cells"),
        (LINES[0] + "\n" + LINES[1], ValueError, "several puzzles"),
        (None, TypeError, "NoneType"),
        ({"puzzle": LINES}, TypeError, "dict"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(
    puzzles: Any, error: type[Exception], words: str
) -> None:
    jobs: list[Any] = [sudoku.solve, sudoku.canon, sudoku.to_strings]
    for job in jobs:
        with pytest.raises(error, match=words):
            job(puzzles)


@pytest.mark.parametrize("odd", [None, np.nan, pd.NA, "", [0] * 80, [None, *PUZZLES[0][1:]], 1e80])
def test_an_odd_item_gets_its_verdict_among_items_of_any_form(odd: Any) -> None:
    for form in [LINES, PUZZLES.tolist(), list(PUZZLES), FORMS["integers"].tolist()]:
        solved = sudoku.solve(pd.Series([*form[:2], odd, form[2]], dtype=object))
        assert solved.verdicts.tolist() == ["unique", "unique", "unreadable", "unique"]
        assert np.array_equal(solved.solutions[[0, 1, 3]], SOLUTIONS[:3])


@pytest.mark.parametrize("axis", [1, 3])
def test_a_one_hot_cube_is_read_along_the_axis_that_keeps_the_boxes(axis: int) -> None:
    def cube(grids: Any) -> Any:
        return np.moveaxis(np.eye(10, dtype=int)[grids.reshape(-1, 9, 9)][..., 1:], 3, axis)

    assert np.array_equal(sudoku.solve(cube(PUZZLES)).solutions, SOLUTIONS.reshape(-1, 9, 9))
    assert sudoku.check(PUZZLES, cube(SOLUTIONS)).correct.all()
    with pytest.raises(ValueError, match="either of two axes"):
        sudoku.solve(cube(np.eye(1, 81, 1, dtype=int)))


@pytest.mark.parametrize("offset", [1, -1])
def test_an_offset_holds_for_what_goes_in_and_what_comes_out(offset: int) -> None:
    puzzles, solutions = PUZZLES.astype(int) + offset, SOLUTIONS.astype(int) + offset
    assert np.array_equal(sudoku.solve(puzzles, offset=offset).solutions, solutions)
    assert np.array_equal(sudoku.solve(LINES, offset=offset).solutions, solutions)
    copies = sudoku.shuffle(puzzles, solutions, offset=offset)
    assert copies.puzzles.min() == offset
    assert sudoku.check(copies).puzzle_accuracy == 1
    with pytest.raises(ValueError, match=f"offset={offset}"):
        sudoku.check(PUZZLES, solutions)


def test_a_bare_string_cannot_vouch_for_its_size() -> None:
    small, solved = ".2.43.1.2.4..321", "1234341221434321"
    assert sudoku.solve([*LINES[:2], small]).verdicts[2] == "unreadable"
    assert sudoku.check([LINES[0], LINES[1], small], [None, None, solved]).correct[2]
    mixed = sudoku.solve([LINES[0], ".2.4\n3.1.\n2.4.\n.321", None]).solutions
    assert [len(grid) for grid in mixed] == [81, 16, 0]


def test_a_job_without_verdicts_refuses_an_unreadable_string() -> None:
    jobs: list[Any] = [sudoku.canon, sudoku.count, sudoku.shuffle, sudoku.dedupe]
    for job in jobs:
        with pytest.raises(ValueError, match="index 1: it has 80 cells"):
            job([LINES[0], LINES[1][1:]])


def test_bad_settings_are_named() -> None:
    for threads in [0, -1, 10**6]:
        with pytest.raises(ValueError, match="threads"):
            sudoku.solve(PUZZLES, threads)
    with pytest.raises(ValueError, match="write one of puzzle, solution"):
        sudoku.dedupe(PUZZLES, by="grid")  # type: ignore[arg-type]
    with pytest.raises((MemoryError, ValueError)):
        sudoku.shuffle(PUZZLES, copies=10**15)


def test_a_key_that_was_not_read_is_warned_of_once() -> None:
    records = [{"puzzle": line, "rules": "No two moons touch."} for line in LINES[:2]]
    path = Path("set.jsonl")
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    with pytest.warns(UserWarning, match='"rules" was not read') as of_items:
        assert (sudoku.solve(records).verdicts == "unique").all()
    with pytest.warns(UserWarning, match='"rules" was not read') as of_file:
        assert len(sudoku.read(path)) == 2
    assert [warning.filename for warning in [*of_items, *of_file]] == [__file__] * 2
