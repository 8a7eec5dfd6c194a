"""The command reads what pyarrow, pandas and NumPy write, and they read what it writes."""

import datetime
import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from common import LINES, PUZZLES, SOLUTIONS, SOLVED, cells, completes, run

from gridmill import prime, sudoku

TEXT = "\n".join(LINES).encode()
IDS = list(range(100, 140))
TABLES: dict[str, Any] = {
    "strings": {"id": IDS, "solution": SOLVED, "puzzle": LINES},
    "unknown names": {"a": SOLVED, "b": LINES},
    "large strings": {"question": pa.array(LINES, pa.large_string()), "answer": SOLVED},
    "bytes": {"puzzle": pa.array([line.encode() for line in LINES], pa.binary(81))},
    "dictionary": {"puzzle": pa.array(LINES).dictionary_encode()},
    "lists": {"inputs": PUZZLES.tolist(), "labels": SOLUTIONS.tolist()},
    "fixed lists": {"x": pa.array(PUZZLES.tolist(), pa.list_(pa.uint8(), 81))},
    "float lists": {"x": PUZZLES.astype(float).tolist()},
    "rows": {"puzzle": PUZZLES.reshape(-1, 9, 9).tolist(), "meta": [{"a": 1, "b": "c"}] * 40},
    "81 columns": {"id": IDS, **{f"c{at}": PUZZLES[:, at] for at in range(81)}},
}
ARRAYS: dict[str, Any] = {
    **{kind: PUZZLES.astype(kind) for kind in ["u1", "i1", ">i2", "i8", "f4"]},
    "square": PUZZLES.reshape(-1, 9, 9),
    "fortran": np.asfortranarray(PUZZLES.reshape(-1, 9, 9).astype("i4")),
    "pairs": np.stack([PUZZLES, SOLUTIONS], axis=1),
    "unicode": np.array(LINES, "U90"),
    "bytes": np.array(LINES, "S"),
}


@pytest.mark.parametrize("form", TABLES)
def test_parquet_in_every_form(form: str) -> None:
    pq.write_table(pa.table(TABLES[form]), "a.parquet", row_group_size=7)
    assert run("sudoku solve a.parquet").stdout.split() == SOLVED


@pytest.mark.parametrize("compression", ["snappy", "gzip", "zstd", None])
def test_parquet_from_pandas(compression: Any) -> None:
    pd.DataFrame(PUZZLES).rename(columns=str).to_parquet("wide", compression=compression)
    frame = pd.DataFrame({"puzzle": LINES, "solution": SOLVED}, index=IDS[::-1])
    frame.to_parquet("a.parquet", compression=compression, index=True)
    assert run("sudoku solve a.parquet wide").stdout.split() == SOLVED * 2
    assert "0 of 40 solutions wrong" in run("sudoku check a.parquet").stderr


@pytest.mark.parametrize("form", ARRAYS)
def test_npy_in_every_form(form: str) -> None:
    np.save("a.npy", ARRAYS[form])
    assert run("sudoku solve a.npy").stdout.split() == SOLVED
    assert np.array_equal(sudoku.read("a.npy"), PUZZLES)


def test_a_bad_row_costs_no_other() -> None:
    rows: list[Any] = PUZZLES[:6].tolist()
    rows[1], rows[2], rows[3], rows[4] = None, rows[2][1:], [10, *rows[3][1:]], [10, *rows[4][2:]]
    pq.write_table(pa.table({"puzzle": rows}), "a.parquet")
    lines = run("sudoku solve a.parquet", code=1).stdout.splitlines()
    assert [lines[0], lines[5]] == [SOLVED[0], SOLVED[5]]
    assert all(lines[row].startswith(f"unreadable: line {row + 1}") for row in range(1, 5))


def test_what_cannot_be_read_is_refused_by_name() -> None:
    pq.write_table(pa.table({"puzzle": LINES}), "a.parquet")
    pq.write_table(pa.table({"puzzle": LINES}), "brotli.parquet", compression="brotli")
    pq.write_table(pa.table({"left": LINES, "right": LINES[::-1]}), "two.parquet")
    np.save("a.npy", PUZZLES)
    np.save("objects.npy", np.array(LINES, object))
    np.save("narrow.npy", PUZZLES[:, :80])
    for name in ["a.parquet", "a.npy"]:
        Path(f"cut-{name}").write_bytes(Path(name).read_bytes()[:-9])
        Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes()))
        assert "pipe" in run("sudoku solve", Path(name).read_bytes(), code=2).stderr
    for name, words in {
        "brotli.parquet": "BROTLI",
        "two.parquet": "--column",
        "objects.npy": "Python objects",
        "narrow.npy": "[40, 80]",
        "cut-a.parquet": "cut short",
        "cut-a.npy": "cut short",
        "a.parquet.gz": "Parquet",
    }.items():
        assert words in run(f"sudoku solve {name}", code=2).stderr


def test_parquet_input_can_be_sharded() -> None:
    pq.write_table(pa.table({"puzzle": LINES}), "a.parquet", row_group_size=7)
    for part in "123":
        run(f"sudoku solve a.parquet --shard {part}/3 -o part{part}")
    assert run("merge part1 part2 part3").stdout.split() == SOLVED


def test_solve_writes_tables_and_arrays() -> None:
    text = TEXT + b"\n" + b"." * 81 + b"\n11" + b"." * 79 + b"\n" + b"." * 80
    for output in ["a.parquet", "a.npy", "a.csv --format csv"]:
        run(f"sudoku solve -o {output}", text, code=1)
    table, expected = pd.read_parquet("a.parquet"), pd.read_csv("a.csv", dtype=str)
    assert table.astype(str).fillna("").equals(expected.fillna(""))
    # The array has no room to say that a solution is one of several, so that record is a fault.
    solutions = sudoku.solve(text.split()).solutions.copy()
    solutions[-3] = 0
    assert np.array_equal(np.load("a.npy"), solutions)


@pytest.mark.parametrize(
    ("command", "column"),
    [
        ("canon", "canon"),
        ("minimize", "puzzle"),
        ("shuffle --copies 3 --seed 1", "puzzle"),
        ("dedupe", "puzzle"),
        ("generate --count 5 --seed 1", "puzzle"),
        ("list", "solution"),
    ],
)
def test_a_table_holds_what_the_lines_do(command: str, column: str) -> None:
    text = SOLVED[0][:54].ljust(81, ".").encode() if command == "list" else TEXT + b"\n" + TEXT
    lines = run(f"sudoku {command}", text).stdout.split()
    run(f"sudoku {command} -o a.parquet", text)
    run(f"sudoku {command} -o a.npy", text)
    assert pq.read_table("a.parquet")[column].to_pylist() == lines
    assert np.array_equal(np.load("a.npy"), cells(lines))


def test_counts_and_ratings_are_numbers() -> None:
    text = f"{LINES[0]}\n{'.' * 81}\n{'.' * 80}".encode()
    for ending in ["parquet", "npy"]:
        run(f"sudoku count --limit 9 -o count.{ending}", text, code=1)
        run(f"sudoku rate -o rate.{ending}", text, code=1)
    counts, ratings = (pq.read_table(f"{job}.parquet").to_pydict() for job in ["count", "rate"])
    assert (counts["count"], counts["at_limit"]) == ([1, 9, None], [False, True, None])
    assert np.load("count.npy").tolist() == [1, 9, -1]
    rated = sudoku.rate(text.split())
    assert ratings["rating"] == [rated.ratings[0], None, None]
    assert ratings["verdict"] == rated.verdicts.tolist() == ["unique", "several", "unreadable"]
    assert np.array_equal(np.load("rate.npy"), rated.ratings, equal_nan=True)


OTHERS = {
    "id": pa.array([7, None, 2**63], pa.uint64()),
    "verdict": ["=1+1", "two\nlines", None],
    "rating": pa.array([-1.5, None, 2.3], pa.float32()),
    "tags": [["a", None], [], None],
    "meta": [{"x": 1, "y": [[1], [2, 3]]}, None, {"x": None, "y": []}],
    "day": [datetime.date(2020, 1, 2)] * 3,
}


def test_columns_pass_through_parquet_with_their_types() -> None:
    source = pa.table({"question": [LINES[0], LINES[1], LINES[0]], **OTHERS})
    pq.write_table(source, "a.parquet")
    run("sudoku solve a.parquet --keep-columns -o b.parquet")
    solved = pq.read_table("b.parquet")
    assert solved["verdict"].to_pylist() == ["unique"] * 3
    kept = solved.select(range(6, 12))
    assert kept.rename_columns(list(OTHERS)).equals(source.drop_columns("question"))
    assert kept.column_names[1] == "input_verdict"
    run("sudoku dedupe a.parquet -o c.parquet")
    assert pq.read_table("c.parquet").equals(source.slice(0, 2))


def test_columns_pass_into_text() -> None:
    pq.write_table(pa.table({"question": LINES[:3], **OTHERS}), "a.parquet")
    printed = run("sudoku solve a.parquet --keep-columns --format jsonl").stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [row["tags"] for row in rows] == [["a", None], [], None]
    assert (rows[0]["meta"]["x"], rows[0]["day"], rows[2]["id"]) == (1, "2020-01-02", 2**63)
    run("sudoku solve a.parquet --keep-columns --format csv -o a.csv")
    table = pd.read_csv("a.csv", dtype=str).fillna("")
    assert table["input_verdict"].tolist() == ["'=1+1", "two\nlines", ""]
    assert table["rating"].tolist() == ["-1.5", "", "2.3"]
    assert run("sudoku dedupe a.parquet").stdout.startswith("question,id,verdict,")


def test_copies_keep_their_columns_and_lose_the_stale_grids() -> None:
    many = pd.DataFrame({"id": range(4000), "question": LINES * 100, "answer": SOLVED * 100})
    many.to_csv("a.csv", index=False)
    run("sudoku shuffle a.csv --copies 2 --keep-columns -j 3 -o a.parquet")
    table = pd.read_parquet("a.parquet")
    assert list(table) == ["file", "line", "name", "puzzle", "solution", "id"]
    assert table["id"].astype(int).tolist() == np.repeat(range(4000), 2).tolist()
    assert completes(cells(table["solution"]), cells(table["puzzle"]))


def test_predictions_are_scored() -> None:
    puzzles = ["...." + solution[4:] for solution in SOLVED[:4]]
    guesses = [SOLVED[0], "0" + SOLVED[1][1:], "I give up", None]
    table = pd.DataFrame({"puzzle": puzzles, "solution": SOLVED[:4], "guess": guesses})
    table.to_parquet("a.parquet")
    table.to_csv("a.csv", index=False)
    table.to_json("a.jsonl", orient="records", lines=True)
    for name in ["a.parquet", "a.csv", "a.jsonl"]:
        summary = run(f"sudoku check {name} --solution-column guess", code=1).stderr
        assert "25.00% of puzzles and 43.75% of blank cells right" in summary


@pytest.mark.parametrize("n", [14, 300])
def test_prime_listings(n: int) -> None:
    expected = next(prime.fillings(n, limit=5000))
    for ending in ["npy", "parquet"]:
        run(f"prime list -n {n} --limit 5000 -o a.{ending}")
    assert np.array_equal(np.load("a.npy"), expected)
    table = pd.read_parquet("a.parquet")
    assert np.array_equal(table, expected.reshape(-1, 9))
    assert list(table)[-1] == "r3c3"


def test_an_empty_result_is_a_valid_file() -> None:
    Path("a.txt").write_bytes(TEXT)
    for ending in ["npy", "parquet"]:
        run(f"prime list -n 9 -o a.{ending}")
        run(f"sudoku dedupe a.txt --against a.txt -o b.{ending}")
    assert (np.load("a.npy").shape, np.load("b.npy").shape) == ((0, 3, 3), (0, 81))
    assert pq.read_table("a.parquet").num_rows == pq.read_table("b.parquet").num_rows == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solve a.txt -o b.parquet --resume", "--resume"),
        ("solve a.txt -o b.npy --shard 1/2", "--shard"),
        ("solve a.txt -o b.csv --format csv --keep-columns --resume", "--resume"),
        ("solve a.txt -o b.npy --keep-columns", "--keep-columns"),
        ("solve a.txt --format grid --keep-columns", "--keep-columns"),
        ("euler a.txt -o b.parquet", "parquet"),
    ],
)
def test_what_cannot_be_written_is_refused_by_name(arguments: str, words: str) -> None:
    Path("a.txt").write_bytes(TEXT)
    assert words in run(f"sudoku {arguments}", code=2).stderr
    assert [path.name for path in Path().iterdir()] == ["a.txt"]
