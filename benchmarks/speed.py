"""Kanwu's speed beside pycorrector's MacBERT path, and its start-up time and memory.

    pip install pycorrector torch transformers
    python benchmarks/speed.py PAIRS [--large TEXT]

PAIRS is a data set with `doc` names, such as CCTC. The two systems take turns on one thread, and
their times are CPU seconds. The peer is so slow that it reads only every `--peer-share`th text.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from itertools import groupby
from pathlib import Path

from kanwu import Checker
from kanwu.scoring.pairs import read_pairs

TURNS = 8


def timed(work, *arguments, clock=time.process_time):
    start = clock()
    work(*arguments)
    return clock() - start


def exhaust(checker):
    return lambda texts: list(checker.check_many(texts))


def characters(documents):
    return sum(len(sentence) for document in documents for sentence in document)


def texts(documents):
    return ["\n\n".join(document) for document in documents]


def throughput(documents, peer_model, share):
    import torch
    from pycorrector import MacBertCorrector

    torch.set_num_threads(1)
    peer = MacBertCorrector(peer_model)
    peer.correct_batch(documents[0][:2])
    turns = [documents[turn::TURNS] for turn in range(TURNS)]
    seconds = {"pycorrector": 0.0, "balanced": 0.0, "thorough": 0.0}
    read = dict.fromkeys(seconds, 0)
    for turn in turns:
        sample = turn[::share]
        seconds["pycorrector"] += timed(peer.correct_batch, [s for doc in sample for s in doc])
        read["pycorrector"] += characters(sample)
        for level, part in (("balanced", turn), ("thorough", sample)):
            seconds[level] += timed(exhaust(Checker(level=level, threads=1)), texts(part))
            read[level] += characters(part)
    rates = {name: read[name] / seconds[name] for name in seconds}
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} characters a CPU second, {rate / rates['pycorrector']:.1f}x")


def scaling(documents):
    one, every = (
        timed(exhaust(Checker(threads=threads)), texts(documents), clock=time.perf_counter)
        for threads in (1, None)
    )
    rate = characters(documents) / every
    print(f"all cores: {rate:,.0f} characters a second, {one / every:.2f}x one core")


def latency(sentences):
    checker = Checker()
    times = [1000 * timed(checker.check, each, clock=time.perf_counter) for each in sentences]
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"one sentence: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms")


def process(*arguments):
    """The wall seconds and the peak megabytes of a Python process."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def start_up(large):
    example = Path(__file__).parents[1] / "examples" / "notice.txt"
    commands = {
        "python, then import kanwu": (["-c", "import kanwu"], 5),
        "kanwu check, a short file": (["-m", "kanwu", "check", example], 5),
    }
    if large:
        size = f"{large.stat().st_size / 1e6:.0f} MB"
        commands[f"kanwu check, {size}"] = (["-m", "kanwu", "check", large], 1)
    for name, (arguments, runs) in commands.items():
        seconds, megabytes = sorted(process(*arguments) for _ in range(runs))[runs // 2]
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--large", type=Path, help="a text file for time and memory at scale")
    parser.add_argument("--peer-model", default="shibing624/macbert4csc-base-chinese")
    parser.add_argument("--peer-share", type=int, default=40)
    options = parser.parse_args()
    pairs = read_pairs(options.pairs)
    documents = [[pair.source for pair in run] for _, run in groupby(pairs, lambda pair: pair.doc)]
    start_up(options.large)  # first, because a child's peak memory starts from this process's
    latency([pair.source for pair in pairs[::20]])
    scaling(documents[::4])
    throughput(documents, options.peer_model, options.peer_share)


if __name__ == "__main__":
    main()
