"""The built-in table of real slips: a right character, then each wrong one as often as seen.

Run `python -m kanwu.train.noise.slips PAIRS...` to rebuild it. docs/training.md names its sources.
"""

import sys
from itertools import groupby
from pathlib import Path

from kanwu.scoring.pairs import read_pairs
from kanwu.train.noise.errors import real_errors
from kanwu.train.noise.survey import find_slips

TABLE = Path(__file__).with_name("slips.tsv")


def known_slips() -> list[tuple[str, str]]:
    """Pairs of a right character and a wrong one."""
    return [
        (line[0], wrong) for line in TABLE.read_text("utf-8").splitlines() for wrong in line[2:]
    ]


def build(files: list[Path]) -> str:
    slips = sorted(find_slips(real_errors(pair for file in files for pair in read_pairs(file))))
    return "".join(
        f"{right}\t{''.join(wrong for _, wrong in group)}\n"
        for right, group in groupby(slips, lambda slip: slip[0])
    )


if __name__ == "__main__":
    TABLE.write_text(build(list(map(Path, sys.argv[1:]))), "utf-8")
