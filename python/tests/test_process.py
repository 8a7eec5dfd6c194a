"""Signals, threads, forks, pickles and panics."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from common import COMMAND, LINES, PUZZLES, SOLUTIONS, run

import gridmill
from gridmill import _native, prime, sudoku

MANY = np.tile(PUZZLES, (25, 1))
ENDLESS: dict[str, Callable[[], object]] = {
    "solve": lambda: [sudoku.solve(np.tile(MANY, (300, 1))) for _ in range(1000)],
    "generate": lambda: sudoku.generate(10**6, clues=18),
    "count": lambda: prime.count(1000, method="backtrack"),
    "fillings": lambda: sum(map(len, prime.fillings(1000))),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_raises_and_the_next_call_works(job: str) -> None:
    # The timer needs the GIL, so this also shows that the job has let go of it.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[job]()
    assert np.array_equal(sudoku.solve(MANY, 2).solutions[:40], SOLUTIONS)


def solve_many(_: int) -> bool:
    return np.array_equal(sudoku.solve(MANY, 2).solutions[-40:], SOLUTIONS)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_it_works_after_fork_and_from_many_threads() -> None:
    assert solve_many(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(pool.map_async(solve_many, range(4)).get(60))
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(solve_many, range(8)))


KINDS: list[sudoku.Kind] = [
    {},
    {"size": 4, "offset": 1},
    {"box": (3, 2), "variant": "diagonal", "symbols": "A-F"},
    {"size": 4, "variant": "killer"},
    {"size": 6, "variant": "jigsaw"},
]


def two_of(kind: sudoku.Kind) -> sudoku.Drawn:
    return sudoku.generate(2, seed=1, threads=1, **kind)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_results_of_every_kind_come_back_from_other_processes() -> None:
    with multiprocessing.get_context("fork").Pool(2) as pool:
        sent = pool.map_async(two_of, KINDS).get(60)
    for kind, theirs in zip(KINDS, sent, strict=True):
        assert sudoku.to_strings(theirs).tolist() == sudoku.to_strings(two_of(kind)).tolist()
        assert sudoku.check(theirs).is_clean
        assert theirs.puzzles.flags.writeable == (not kind)


def test_a_pickle_keeps_mixed_sizes_and_unreadable_items() -> None:
    result = sudoku.minimize([".Shape~4x4.Diagonal~1.~R1C1_1", LINES[0], None])
    again = pickle.loads(pickle.dumps(result))
    assert sudoku.solve(again).verdicts.tolist() == ["several", "unique", "unreadable"]


@pytest.mark.filterwarnings("ignore:counting by search")
def test_progress_is_reported_and_can_stop_the_job(capsys: pytest.CaptureFixture[str]) -> None:
    seen = []
    sudoku.solve(MANY, progress=lambda done, total: seen.append((done, total)))
    assert seen[-1] == (1000, 1000)
    sudoku.canon(PUZZLES, progress=True)
    assert "40 puzzles (100%)" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        prime.count(1000, method="backtrack", progress=lambda *_: 1 / 0)


@pytest.mark.parametrize("is_brief", [True, False])
def test_a_panic_is_an_exception(is_brief: bool) -> None:
    with pytest.raises(RuntimeError, match="as asked"):
        _native.provoke_panic(is_brief, (None, None))
    assert solve_many(0)


def test_the_command_is_installed_and_loads_no_numpy() -> None:
    assert gridmill.__version__ in run("--version").stdout
    assert run("prime count -n 12").stdout == "768\n"
    assert "gridmill sudoku" in run("sudoku frobnicate", code=2).stderr
    probe = "import sys, gridmill.__main__; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], check=True)


def test_the_command_can_race_itself_as_a_process() -> None:
    peer = "--peer", f"again={COMMAND} prime count -q -n {{n}}"
    race = [COMMAND, "compare", "prime", "-n", "12", "--budget", "0.5", *peer]
    assert "again" in subprocess.run(race, capture_output=True, text=True, check=True).stdout


def test_ctrl_c_ends_the_command_and_leaves_no_file() -> None:
    endless = [COMMAND, "prime", "count", "-n", "1000", "--method", "backtrack", "-o", "count.txt"]
    with subprocess.Popen(endless) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) in (130, -signal.SIGINT)
    assert not os.listdir()
