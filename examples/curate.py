"""The whole round of a data set: curate.py PUZZLES.csv FOLDER [REPLIES.jsonl]."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from gridmill import sudoku

source, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(exist_ok=True)

# Load and audit: keep the puzzles that have one solution and the right label, each class once.
data = pd.read_csv(source, dtype=str)
audit = sudoku.check(data["puzzle"], data["solution"])
data = data[audit.ok]
data = data[sudoku.dedupe(data["puzzle"]).keep]

# Split: puzzles that were cut from equivalent grids get the same part.
parts = sudoku.split(data["puzzle"], {"train": 9, "test": 1})
train, test = data[parts["train"]], data[parts["test"]]
print(f"{len(audit.faults)} faults, {len(train)} to train, {len(test)} to test")

# Augment and export, with each value plus one, as HRM and TRM store it.
copies = sudoku.shuffle(train["puzzle"], train["solution"], copies=100, seed=1, offset=1)
np.savez(folder / "train.npz", inputs=copies.puzzles, labels=np.asarray(copies.solutions))
test.to_parquet(folder / "test.parquet", index=False)

# Score a model's replies, one for each row of test.parquet.
for path in sys.argv[3:]:
    replies = pd.read_json(path, lines=True, dtype=False)["response"]
    scored = sudoku.check(test["puzzle"], predictions=replies)
    test = test.assign(correct=scored.correct, score=scored.scores)
    test.to_csv(folder / "scores.csv", index=False)
    print(f"{scored.correct.sum()} of {len(test)} right")
