"""Pretraining noise, character by character: BERT's masking, and that of BERT_CRS."""

from random import Random
from typing import NamedTuple

from kanwu.train.noise.confusions import any_character
from kanwu.train.noise.errors import Faulty, Fix, spoil
from kanwu.train.noise.noiser import Noiser, chinese_runs

MASK_MARK = "\ue000"


class Masking(NamedTuple):
    """The share of characters that is picked, and the shares of those that meet each fate."""

    picked: float
    kept: float
    confused: float
    masked: float
    random: float

    def plant(self, clean: str, random: Random, noiser: Noiser) -> Faulty:
        """Every picked character gets a fix, even if it is kept."""
        errors = []
        for run in chinese_runs(clean):
            for at, char in enumerate(run[0], run.start()):
                if random.random() < self.picked:
                    errors.append(self._change(at, char, random, noiser))
        return spoil(clean, errors)

    def _change(self, at: int, char: str, random: Random, noiser: Noiser) -> Fix:
        (fate,) = random.choices(self._fields[1:], self[1:])
        if fate == "masked":
            return Fix(at, at + 1, MASK_MARK, "mask")
        if fate == "confused" and (other := noiser.confuse(char, random)):
            return Fix(at, at + 1, other, "confused")
        if fate == "random" and (other := any_character().draw(random)):
            return Fix(at, at + 1, other, "random")
        return Fix(at, at + 1, char, "keep")


MASKINGS = {
    "crs": Masking(picked=0.23, kept=0.35, confused=0.3, masked=0.3, random=0.05),
    "mask": Masking(picked=0.15, kept=0.1, confused=0.0, masked=0.8, random=0.1),
}
