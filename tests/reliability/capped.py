"""Runs a command line under a memory cap, with a stand-in for the networks.

python capped.py MEGABYTES ARGUMENT...
"""

import re
import resource
import sys

from kanwu import cli
from kanwu.correctors.corrector import Change
from kanwu.correctors.english.tagger import EnglishTaggerCorrector
from kanwu.correctors.tagger import TaggerCorrector


def stand_in(typo, right):
    def propose(self, sentences, level, writer):
        texts = (getattr(sentence, "text", sentence) for sentence in sentences)
        return [[Change(*m.span(), right, 0.999) for m in re.finditer(typo, t)] for t in texts]

    return propose


TaggerCorrector.propose = stand_in("(?<=服务质)亮", "量")
EnglishTaggerCorrector.propose = stand_in(r"\brecieve\b", "receive")

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]) << 20,) * 2)
    sys.exit(cli.run([*sys.argv[2:], "--threads", "2"]))
