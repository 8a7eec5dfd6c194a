"""Columns come out of the command as pyarrow, pandas, polars and NumPy put them in."""

import datetime as dt
import json
import uuid
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from common import LINES, PUZZLES, SOLUTIONS, SOLVED, run

# The last is a duplicate.
FOUR = [*LINES[:3], LINES[0]]
LEVELS = ["easy", "medium", "hard", "unused"]
GRADES = ["hard", None, "easy", "medium"]
NUMBERS = [1, None, 3, 0]
WORDS = ["=a", None, "très long, and over twelve bytes", ""]
BYTES = [b"\xff\x00", None, b"ab", b"cd"]
LISTS = [[1, None], None, [], [2]]
DECIMALS = [Decimal("1.25"), None, Decimal("-3.50"), Decimal(0)]
UUIDS = [uuid.UUID(int=2**100 + 1).bytes, None, bytes(16), bytes(16)]


def typed(values: list[Any], kinds: list[Any]) -> dict[str, Any]:
    return {str(kind): pa.array(values, kind) for kind in kinds}


COLUMNS = {
    **typed(NUMBERS, [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.float32(), pa.float64()]),
    **typed(NUMBERS, [pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64(), pa.date32()]),
    **typed(NUMBERS, [pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns")]),
    **typed(NUMBERS, [pa.duration(unit) for unit in ["s", "ms", "us", "ns"]]),
    **typed(NUMBERS, [pa.timestamp(unit) for unit in ["s", "ms", "us", "ns"]]),
    **typed(NUMBERS, [pa.timestamp("s", "Asia/Tokyo"), pa.timestamp("ns", "+05:30")]),
    **typed(WORDS, [pa.string(), pa.large_string(), pa.string_view()]),
    **typed(BYTES, [pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2)]),
    **typed(LISTS, [pa.list_(pa.int8()), pa.large_list(pa.int64()), pa.list_view(pa.int32())]),
    **typed(DECIMALS, [pa.decimal32(5, 2), pa.decimal64(12, 2)]),
    **typed(DECIMALS, [pa.decimal128(20, 2), pa.decimal256(50, 2)]),
    "null": pa.nulls(4),
    "bool": pa.array([True, None, False, True]),
    "float16": pa.array(np.array([1.5, 0.25, -2, 0], np.float16)),
    "date64": pa.array([dt.date(2020, 1, 2), None] * 2, pa.date64()),
    "uuid": pa.array(UUIDS, pa.uuid()),
    "json": pa.array(["{}", None, "[1]", "2"], pa.json_()),
    "pairs": pa.array([[1, 2], [3, None]] * 2, pa.list_(pa.int16(), 2)),
    "deep": pa.array([[[1], []], None, [[]], [None]]),
    "chat": pa.array([[{"role": "user", "content": "hi"}], None, [], [None]]),
    "struct": pa.array([{"a": 1, "b": [b"\0"]}, None, {"a": None, "b": []}, {}]),
    "map": pa.array([[("k", 1)], None, [], [("", None)]], pa.map_(pa.string(), pa.int64())),
    "ordered": pa.DictionaryArray.from_arrays(
        pa.array([2, None, 0, 1], pa.int8()), LEVELS, ordered=True
    ),
    "coded": pa.array(NUMBERS).dictionary_encode(),
    "tags": pa.array([["a", "b"], None, ["b"], []], pa.list_(pa.dictionary(pa.int32(), pa.utf8()))),
    "name": pa.array([10, 20, 30, 40]),
}
# Parquet has none of these.
ARROW_ONLY = {
    "interval": pa.array([(1, 2, 3), None] * 2, pa.month_day_nano_interval()),
    "runs": pa.RunEndEncodedArray.from_arrays([2, 4], ["a", "b"]),
    "union": pa.UnionArray.from_sparse(
        pa.array([0, 1, 0, 1], pa.int8()), [pa.array(NUMBERS), pa.array(WORDS)]
    ),
}


def save(table: Any, name: str, **options: Any) -> None:
    if name.endswith(".parquet"):
        pq.write_table(table, name, **options)
        return
    new = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    with new(name, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=3)


def load(name: str) -> Any:
    if name.endswith(".parquet"):
        return pq.read_table(name)
    return (pa.ipc.open_stream if name.endswith(".arrows") else pa.ipc.open_file)(name).read_all()


def assert_same(found: Any, expected: Any) -> None:
    for field in expected.schema:
        assert found.schema.field(field.name).type == field.type, field.name
        assert found[field.name].equals(expected[field.name]), field.name


def through_both(name: str, output: str) -> tuple[str, str]:
    run(f"sudoku solve {name} --keep-columns -o solved-{output}")
    run(f"sudoku dedupe {name} -o distinct-{output}")
    return f"solved-{output}", f"distinct-{output}"


@pytest.mark.parametrize("name", ["a.parquet", "a.arrow", "a.arrows"])
def test_every_type_of_pyarrow(name: str) -> None:
    columns = {"puzzle": FOUR, **COLUMNS, **({} if name == "a.parquet" else ARROW_ONLY)}
    noted = pa.field("noted", pa.int8(), nullable=False, metadata={"unit": "m"})
    table = pa.table(columns, metadata={"licence": "CC0"}).append_column(
        noted, pa.array(range(4), "i1")
    )
    save(table, name)
    source = load(name)
    solved, distinct = map(load, through_both(name, name))
    assert solved["solution"].to_pylist() == [*SOLVED[:3], SOLVED[0]]
    assert distinct.column_names == source.column_names
    for found, rows in [(solved, 4), (distinct, 3)]:
        assert_same(found, source.slice(0, rows))
        assert found.schema.metadata[b"licence"] == b"CC0"
        assert found.schema.field("noted").equals(source.schema.field("noted"), check_metadata=True)


def test_arrow_becomes_the_parquet_that_pyarrow_would_write() -> None:
    table = pa.table({"puzzle": FOUR, **COLUMNS})
    save(table, "a.arrow")
    save(table, "a.parquet")
    assert_same(load(through_both("a.arrow", "b.parquet")[0]), load("a.parquet"))
    save(pa.table({"puzzle": FOUR, "either": ARROW_ONLY["union"]}), "c.arrow")
    assert '"either" cannot be kept' in run("sudoku dedupe c.arrow -o c.parquet", code=2).stderr


@pytest.mark.parametrize("ending", ["parquet", "feather"])
def test_every_type_of_pandas(ending: str) -> None:
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(GRADES, LEVELS, ordered=True),
            "question": FOUR,
            "Int64": pd.array(NUMBERS, "Int64"),
            "verdict": pd.array([True, None, False, True], "boolean"),
            "string": pd.array(WORDS, "string"),
            "when": pd.date_range("2020-03-28", periods=4, tz="Europe/Paris"),
            "took": pd.to_timedelta([1, 2, 3, 4], "ms"),
            "month": pd.period_range("2020-01", periods=4, freq="M"),
            "between": pd.interval_range(0, 4),
        },
        index=pd.Index([7, 5, 3, 1], name="key"),
    )
    getattr(frame, f"to_{ending}")(f"a.{ending}")
    solved, distinct = map(
        getattr(pd, f"read_{ending}"), through_both(f"a.{ending}", f"a.{ending}")
    )
    pd.testing.assert_frame_equal(distinct, frame.iloc[:3])
    kept = frame.drop(columns="question").rename(columns={"verdict": "input_verdict"})
    pd.testing.assert_frame_equal(solved[list(kept)], kept)
    assert list(solved["verdict"]) == ["unique"] * 4


@pytest.mark.parametrize("ending", ["parquet", "ipc"])
def test_every_type_of_polars(ending: str) -> None:
    frame = pl.DataFrame(
        {
            "puzzle": FOUR,
            "enum": pl.Series(GRADES, dtype=pl.Enum(LEVELS)),
            "category": pl.Series(GRADES, dtype=pl.Categorical),
            "words": WORDS,
            "bytes": BYTES,
            "lists": LISTS,
            "decimal": DECIMALS,
            "array": pl.Series([[1, 2], [3, 4]] * 2, dtype=pl.Array(pl.UInt8, 2)),
            "struct": [{"a": 1, "b": "c"}, None] * 2,
            "when": pl.Series(NUMBERS).cast(pl.Datetime("us", "Asia/Tokyo")),
            "took": pl.Series(NUMBERS).cast(pl.Duration("ms")),
            "time": [dt.time(1, 2), None] * 2,
            "null": [None] * 4,
        }
    )
    name = "a.parquet" if ending == "parquet" else "a.arrow"
    getattr(frame, f"write_{ending}")(name)
    solved, distinct = map(getattr(pl, f"read_{ending}"), through_both(name, name))
    for found, expected in [(solved.select(frame.columns), frame), (distinct, frame.head(3))]:
        assert found.schema == expected.schema
        assert found.equals(expected)


def test_types_are_spelled_whole_in_text() -> None:
    names = ["float16", "uuid", "binary", "deep", "chat", "duration[s]", "name"]
    columns = {name: COLUMNS[name] for name in [*names, "timestamp[s, tz=Asia/Tokyo]"]}
    save(pa.table({"puzzle": FOUR, **columns, "far": [np.inf] * 4}), "a.parquet")
    run("sudoku solve a.parquet --keep-columns -o a.jsonl")
    run("sudoku solve a.parquet --keep-columns -o a.tsv")
    chat = [{"role": "user", "content": "hi"}]
    expected = [1.5, str(uuid.UUID(int=2**100 + 1)), "ff00", [[1], []], chat, "PT1S", 10]
    expected += ["1970-01-01T09:00:01+09:00", "inf"]
    row = json.loads(Path("a.jsonl").read_text().splitlines()[0])
    fields = pd.read_csv("a.tsv", sep="\t", dtype=str).iloc[0]
    for name, value in zip([*columns, "far"], expected, strict=True):
        assert row[name] == value
        assert (fields[name] if isinstance(value, str) else json.loads(fields[name])) == value


@pytest.mark.parametrize("output", ["all.parquet", "all.arrow"])
def test_shards_may_differ_in_spelling_or_be_empty(output: str) -> None:
    kinds = [[f"{shard}{at}" for at in range(100)] for shard in "ab"]
    keys = pa.array([99, 0], pa.int8())
    first = {
        "puzzle": LINES[:2],
        "kind": pa.DictionaryArray.from_arrays(keys, kinds[0]),
        "note": pa.nulls(2),
        "tags": pa.array([["x"], []]),
    }
    second = {
        "tags": pa.array([["y"], None], pa.large_list(pa.field("tag", pa.large_string()))),
        "kind": pa.DictionaryArray.from_arrays(keys, kinds[1]),
        "note": ["late", None],
        "puzzle": pa.array(LINES[2:4], pa.string_view()),
    }
    save(pa.table(first).slice(0, 0), "0.parquet")
    save(pa.table(first), "1.parquet", compression="lz4")
    save(pa.table(second), "2.arrows", compression="lz4")
    assert run("sudoku solve 0.parquet").stdout == ""
    run(f"sudoku dedupe 0.parquet 1.parquet 2.arrows -o {output}")
    assert load(output).to_pydict() == {
        "puzzle": LINES[:4],
        "kind": ["a99", "a0", "b99", "b0"],
        "note": [None, None, "late", None],
        "tags": [["x"], [], ["y"], None],
    }


def test_shards_that_disagree_are_refused_by_the_column() -> None:
    for name, levels in [("a", LEVELS), ("b", LEVELS[::-1])]:
        grade = pd.Categorical(["easy"], levels, ordered=True)
        puzzle = LINES[name == "b"]
        pd.DataFrame({"puzzle": [puzzle], "grade": grade}).to_parquet(f"{name}.parquet")
    save(pa.table({"puzzle": LINES[2:3], "grade": [1.5]}), "c.parquet")
    for other in ["b", "c"]:
        refusal = run(f"sudoku dedupe a.parquet {other}.parquet -o all.parquet", code=2).stderr
        assert '"grade"' in refusal


def test_json_lines_get_all_their_keys_and_types() -> None:
    records: list[dict[str, Any]] = [
        {"puzzle": LINES[0], "n": 1, "loss": float("nan"), "odd": 1},
        {"meta": {"tags": ["a"]}, "puzzle": LINES[1], "loss": 2, "odd": "one"},
        {"puzzle": LINES[2], "n": 2**60, "meta": {"ok": True}},
    ]
    Path("a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    for table in map(load, through_both("a.jsonl", "a.parquet")):
        assert table["n"].to_pylist() == [1, None, 2**60]
        assert str(table["loss"].to_pylist()) == "[nan, 2.0, None]"
        assert table["odd"].to_pylist() == ["1", "one", None]
        metas = [None, {"tags": ["a"], "ok": None}, {"tags": None, "ok": True}]
        assert table["meta"].to_pylist() == metas


def test_gaps_in_a_list_are_blanks() -> None:
    gaps = np.where(PUZZLES == 0, np.nan, PUZZLES)
    texts = [[cell.strip(".") for cell in line] for line in LINES]
    nulls = [[int(cell) or None for cell in row] for row in PUZZLES]
    for column in [gaps.tolist(), texts, nulls]:
        save(pa.table({"puzzle": column}), "a.arrow")
        assert run("sudoku solve a.arrow").stdout.split() == SOLVED
    np.save("a.npy", gaps.astype(np.float16))
    assert run("sudoku solve a.npy").stdout.split() == SOLVED


def test_a_page_with_a_wrong_checksum_is_refused() -> None:
    save(pa.table({"puzzle": LINES}), "a.parquet", compression=None, write_page_checksum=True)
    assert run("sudoku solve a.parquet").stdout.split() == SOLVED
    data = Path("a.parquet").read_bytes()
    Path("a.parquet").write_bytes(data.replace(LINES[5].encode(), LINES[6].encode(), 1))
    assert "checksum" in run("sudoku solve a.parquet", code=2).stderr


def test_what_would_unpack_too_far_is_refused_by_its_limit() -> None:
    ends = pa.array([0, 81, 162, 5_000_000], pa.int32())
    save(pa.table({"x": pa.ListArray.from_arrays(ends, np.zeros(5_000_000, "i1"))}), "a.parquet")
    wide = pa.table({"puzzle": LINES[:1], "x": [bytes(300 << 20)]})
    save(wide, "b.parquet", compression="zstd")
    save(wide, "b.arrow", compression="zstd")
    for name in ["a.parquet", "b.parquet", "b.arrow"]:
        assert "the limit of" in run(f"sudoku solve {name}", code=2).stderr


@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_npz_in_and_out(savez: Any) -> None:
    ids, names = np.arange(40, dtype=np.uint16), np.array([f"é{at}" for at in range(40)])
    savez("a.npz", ids=ids, inputs=np.asfortranarray(PUZZLES.reshape(-1, 9, 9)), source=names)
    solved, distinct = map(np.load, through_both("a.npz", "a.npz"))
    assert list(solved)[:6] == ["file", "line", "name", "puzzle", "solution", "verdict"]
    assert np.array_equal(solved["solution"], SOLUTIONS)
    assert solved["verdict"].tolist() == ["unique"] * 40
    for name, array in np.load("a.npz").items():
        assert np.array_equal(distinct[name], array)
        assert distinct[name].dtype == array.dtype
    assert np.array_equal(solved["source"], names)
    assert "0 of 40 solutions wrong" in run("sudoku check solved-a.npz").stderr
    savez("b.npz", train=PUZZLES, test=PUZZLES[:3])
    assert "--column" in run("sudoku solve b.npz", code=2).stderr
    assert run("sudoku solve b.npz --column test").stdout.split() == SOLVED[:3]


def test_one_hot_arrays_in_and_out() -> None:
    with_blank = np.eye(10, dtype=np.float32)[PUZZLES.reshape(-1, 9, 9)]
    cubes = with_blank[..., 1:]
    forms = [cubes, with_blank, cubes.reshape(-1, 81, 9).astype(bool)]
    for array in [*forms, np.moveaxis(cubes, 3, 1), np.moveaxis(with_blank, 3, 1)]:
        np.save("a.npy", array)
        assert run("sudoku solve a.npy").stdout.split() == SOLVED
    save(pa.table({"x": cubes.tolist()}), "a.parquet")
    run("sudoku show a.parquet --one-hot -o b.npy")
    assert np.array_equal(np.load("b.npy"), cubes)
    cubes[1, 0, 0, :2] = 1
    np.save("a.npy", cubes)
    assert run("sudoku solve a.npy", code=1).stdout.splitlines()[1].startswith("unreadable")


def test_copies_keep_their_solutions_in_an_array() -> None:
    pd.DataFrame({"puzzle": LINES, "solution": SOLVED}).to_csv("a.csv", index=False)
    lines = run("sudoku shuffle a.csv --copies 2 --seed 1").stdout.replace(".", "0").split()
    run("sudoku shuffle a.csv --copies 2 --seed 1 -o a.npy")
    assert np.load("a.npy").tolist() == [
        [list(map(int, grid)) for grid in line.split(",")] for line in lines
    ]
    run("sudoku dedupe a.npy -o b.npy")
    assert np.array_equal(np.load("b.npy"), np.load("a.npy")[::2])
