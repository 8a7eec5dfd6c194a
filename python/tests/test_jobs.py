"""Each job agrees with the command, or with a plain check."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from common import LINES, PROJECT, PUZZLES, SOLUTIONS, SOLVED, cells, completes, run

from gridmill import prime, sudoku

TEXT = "\n".join(LINES).encode()


def test_seeds_and_forms_are_those_of_the_command() -> None:
    made = sudoku.generate(20, 7, symmetry="mirror", clues=(30, 34))
    printed = run("sudoku generate --count 20 --seed 7 --symmetry mirror --clues 30..34").stdout
    assert sudoku.to_strings(made).tolist() == printed.split()
    assert completes(made.solutions, made.puzzles)
    copies = sudoku.shuffle(PUZZLES, SOLUTIONS, copies=30, seed=3)
    printed = run("sudoku shuffle --copies 30 --seed 3", TEXT).stdout
    assert np.array_equal(copies.puzzles, cells(printed.split()))
    assert completes(copies.solutions, copies.puzzles)
    assert np.array_equal(sudoku.canon(LINES), cells(run("sudoku canon", TEXT).stdout.split()))


def test_a_drawn_seed_gives_the_same_again() -> None:
    first, second = sudoku.shuffle(LINES), sudoku.shuffle(LINES)
    assert not np.array_equal(first, second)
    assert np.array_equal(first, sudoku.shuffle(LINES, seed=first.seed))


def test_counts_are_exact() -> None:
    assert sudoku.count([LINES[0], "11" + "." * 79, "." * 81], 50).tolist() == [1, 0, 50]
    assert type(sudoku.count(LINES[0])) is int


def test_other_sizes_and_variants() -> None:
    assert sudoku.count(np.zeros((4, 4), int)) == 288
    assert sudoku.count(np.zeros((16, 16), int), size=4, variant="diagonal").tolist() == [48] * 16
    solved = sudoku.solve(np.zeros((2, 36), int))
    assert solved.solutions[1, :12].tolist() == [1, 2, 3, 4, 5, 6, 4, 5, 6, 1, 2, 3]
    with pytest.raises(ValueError, match="index 0 has 5 at r1c1"):
        sudoku.solve(np.full((4, 4), 5, np.uint8))


def test_ratings_and_steps_are_those_of_the_command() -> None:
    lines = sudoku.to_strings(sudoku.generate(10, 1)).tolist()
    rated, text = sudoku.rate([*lines, "." * 81]), "\n".join(lines).encode()
    words = zip(rated.ratings, rated.grades, rated.techniques, strict=True)
    printed = run("sudoku rate", text).stdout.splitlines()
    assert [" ".join(map(str, each)) for each in words] == [*printed, "nan  "]
    printed = run("sudoku explain --format jsonl", text).stdout.splitlines()
    for told, line in zip(sudoku.explain(lines), printed, strict=True):
        assert [step.why for step in told.steps] == [s["why"] for s in json.loads(line)["steps"]]
    assert sudoku.explain("." * 81) == ("several", [])


def test_nested_chains_are_followed_as_far_as_asked() -> None:
    escargot = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."
    for up_to, rating, is_bound in [(None, 10.5, False), (9.5, 9.5, True)]:
        rated = sudoku.rate([escargot], up_to=up_to)
        assert (rated.ratings[0], rated.is_lower_bound[0]) == (rating, is_bound)
        assert (rated.to_first_digit[0], rated.first_step[0]) == (1.2, 1.2)
        steps = sudoku.explain(escargot, up_to=up_to).steps
        assert (sum(len(step.place) for step in steps) < escargot.count(".")) == is_bound
    with pytest.raises(ValueError, match="up_to"):
        sudoku.rate([escargot], up_to=-1)


def test_minimize_leaves_no_clue_to_spare() -> None:
    minimal = sudoku.minimize([*SOLVED[:5], "." * 81])
    assert minimal.verdicts.tolist() == ["unique"] * 5 + ["several"]
    assert completes(SOLUTIONS[:5], minimal.puzzles[:5])
    assert sudoku.check(minimal.puzzles[:5], minimal=True).is_clean


def test_a_leak_by_solution_is_invisible_by_puzzle() -> None:
    train = sudoku.generate(3, 1)
    assert train.solutions is not None
    test = np.concatenate([sudoku.shuffle(train.solutions[:1]), PUZZLES[:1], PUZZLES[:1]])
    assert sudoku.dedupe(test, train).fates.tolist() == ["kept", "kept", "duplicate"]
    sifted = sudoku.dedupe(test, train, by="solution")
    assert sifted.fates.tolist() == ["leaked", "kept", "duplicate"]
    assert np.array_equal(sifted.puzzles, test[sifted.keep])


def test_unfinished_and_malformed_predictions_are_wrong() -> None:
    puzzles = ["...." + solution[4:] for solution in SOLVED[:4]] + ["short"]
    audit = sudoku.check(puzzles, [SOLVED[0], "." + SOLVED[1][1:], SOLVED[2][1:], None, SOLVED[4]])
    assert (audit.puzzle_accuracy, audit.cell_accuracy) == (1 / 4, 7 / 16)
    assert audit.ok.tolist() == [True, False, False, False, False]
    assert audit.tally == {"unique": 4, "unreadable": 1}
    assert audit.faults[1] == (2, "wrong solution: it has 80 cells; a sudoku has 81")
    tokens = SOLUTIONS[:4].astype(int)
    tokens[0, 0] += 256
    assert sudoku.check(puzzles[:4], tokens).cell_accuracy == 15 / 16


def test_read_never_drops_a_record_unasked() -> None:
    with pytest.raises(ValueError, match=r"test\.csv:5"):
        sudoku.read(PROJECT / "data/test.csv")
    records = sudoku.read([PROJECT / "data/train.csv", PROJECT / "data/test.csv"], strict=False)
    assert (len(records), [fault.at for fault in records.faults]) == (14, [11])
    assert sudoku.check(records).wrong_solutions == 1
    Path("a.csv").write_text(f"id,puzzle,solution\nx,{LINES[0]},\n,{LINES[1]},{SOLVED[1]}\n")
    records = sudoku.read("a.csv")
    assert records.names == ["x", None]
    assert np.array_equal(np.asarray(records.solutions), [np.zeros(81), SOLUTIONS[1]])
    with pytest.raises(FileNotFoundError, match=r"b\.csv"):
        sudoku.read("b.csv")


def test_fillings_are_those_of_brute_force() -> None:
    def fits(row: tuple[int, ...]) -> bool:
        return all(a + b in (3, 5, 7, 11, 13) for a, b in itertools.pairwise(row))

    expected = [list(row) for row in itertools.permutations(range(1, 8), 5) if fits(row)]
    chunks = list(prime.fillings(7, "1x5", chunk=10))
    assert {len(chunk) for chunk in chunks[:-1]} == {10}
    listed = np.concatenate(chunks)
    assert listed[:, 0].tolist() == expected
    assert prime.count(7, "1x5") == prime.count(7, "1x5", sums=[3, 5, 7, 11, 13]) == len(expected)
    assert prime.rank(listed, 7, "1x5").tolist() == list(range(len(expected)))
    assert all(row in expected for row in prime.sample(7, "1x5", count=20)[:, 0].tolist())
    assert np.asarray(prime.find(7, "1x5"))[0].tolist() in expected


@pytest.mark.parametrize("n", [200, 300])
def test_large_numbers_arrive_whole_and_their_sums_do_not_wrap(n: int) -> None:
    listed = next(prime.fillings(n, "1x2", fix={"r1c1": n}))[:, 0]
    assert listed.tolist() == [
        [int(word) for word in line.split()]
        for line in run(f"prime list -n {n} --shape 1x2 --fix r1c1={n}").stdout.splitlines()
    ]
    assert (listed[:, 0] + listed[:, 1]).min() > n


def test_prime_takes_any_board_numbers_and_rule(tmp_path: Path) -> None:
    cells, numbers = [(1, 2), (2, 3), (2, 4), (3, 4)], [0, 1, 2, 3, 5, 7, 300]
    pairs = [(a, b) for a in numbers for b in numbers if a < b and (a, b) != (2, 3)]
    expected = [
        list(filling)
        for filling in itertools.permutations(numbers, 4)
        for joined in [[sorted((filling[a - 1], filling[b - 1])) for a, b in cells]]
        if all((a, b) in pairs and math.gcd(a, b) == 1 and b - a != 4 for a, b in joined)
    ]
    (tmp_path / "board.txt").write_text("".join(f"{a} {b}\n" for a, b in cells))
    boards: list[prime.Pairs] = [cells, np.array(cells), tmp_path / "board.txt"]
    for board in boards:
        rules: prime.Rules = {
            "board": board,
            "numbers": numbers,
            "pairs": pairs,
            "coprime": True,
            "differences": "1..3,5..300",
        }
        listed = np.concatenate(list(prime.fillings(**rules)))
        assert listed[:, 0].tolist() == expected
        assert prime.count(**rules) == len(expected) > 0
        assert prime.rank(listed, **rules).tolist() == list(range(len(expected)))
        assert prime.sample(**rules)[0, 0].tolist() in expected
        assert np.asarray(prime.find(**rules))[0].tolist() in expected
    assert prime.count(shape="ring:40", sums="square", distinct=True, method="frontier") == 64
    with pytest.raises(ValueError, match="not both"):
        prime.count(5, numbers="0..4")
    with pytest.raises(ValueError, match="no cell 0"):
        prime.count(board=[(0, 1)])


def test_prime_refusals_are_exceptions() -> None:
    with pytest.raises(ValueError, match="shape"):
        prime.fillings(12, "3by3")
    with pytest.raises(ValueError, match="no filling"):
        prime.sample(9)
    with pytest.raises(ValueError, match="index 0"):
        prime.rank(np.arange(1, 10), 12)
    with pytest.raises(TypeError, match="`sum`"):
        prime.count(12, sum="square")  # type: ignore[call-arg]
