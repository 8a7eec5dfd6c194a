"""Turns a Parquet set into a clean, rated and augmented one: curate.py TRAIN TEST OUT."""

import sys

import pandas as pd

from gridmill import sudoku

train_path, test_path, out_path = sys.argv[1:]
train = pd.read_parquet(train_path)

audit = sudoku.check(train["puzzle"], train["solution"])
train = train[audit.ok]

sifted = sudoku.dedupe(train["puzzle"], against=sudoku.read(test_path), by="solution")
train = train[sifted.keep]

train = train.assign(rating=sudoku.rate(train["puzzle"]).ratings)

copies = sudoku.shuffle(train["puzzle"], train["solution"], copies=100, seed=1)
assert copies.solutions is not None
train = train.loc[train.index.repeat(100)].assign(
    puzzle=sudoku.to_strings(copies.puzzles), solution=sudoku.to_strings(copies.solutions)
)
train.to_parquet(out_path, index=False)
print(f"{len(audit.faults)} faults, {(~sifted.keep).sum()} leaks or copies, {len(train)} rows")
