"""Kanwu's speed beside its peers, on two cores, and outside its models.

    pip install pycorrector torch transformers
    python benchmarks/speed.py PAIRS

PAIRS is a data set, best with `doc` names, such as CCTC. The systems take turns on one thread, and
their times are CPU seconds. The peers are so slow that they read only every `--peer-share`th text.
"""

import argparse
import statistics
import time
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import numpy as np
from onnxruntime import InferenceSession

from kanwu import Checker
from kanwu.checker.batches import usable_cores
from kanwu.correctors.loading import model_folder
from kanwu.correctors.manifest import read_manifest, read_vocabulary
from kanwu.correctors.network import Network
from kanwu.scoring.pairs import read_pairs
from kanwu.text.script import simplified_reading
from kanwu.text.tokens import LONGEST

PEER_MODEL = "shibing624/macbert4csc-base-chinese"
TURNS = 8
SENTENCES = 20
"""In a document, where the data set names none."""


def read_documents(path):
    runs = groupby(enumerate(read_pairs(path)), lambda each: each[1].doc or each[0] // SENTENCES)
    return [[pair.source for _, pair in run] for _, run in runs]


def timed(work, *arguments, clock=time.process_time):
    start = clock()
    work(*arguments)
    return clock() - start


def characters(documents):
    return sum(map(len, sentences(documents)))


def sentences(documents):
    return [sentence for document in documents for sentence in document]


def kanwu(**options):
    checker = Checker(**options)
    return lambda documents: list(checker.check_many(map("\n\n".join, documents)))


def pycorrector(model):
    import torch
    from pycorrector import MacBertCorrector

    torch.set_num_threads(1)
    peer = MacBertCorrector(model)
    return lambda documents: peer.correct_batch(sentences(documents))


def int8_graph(model):
    """The peer's network with all the care that Kanwu's own get, and nothing done after it.

    It is batched by length, its dense layers skip the padding, and its head has only characters.
    """
    folder = model_folder(model)
    network = Network(folder, read_manifest(folder).corrector.network)
    vocabulary = read_vocabulary(folder)

    def read(documents):
        rows = [
            vocabulary.encode(reading[at : at + LONGEST])
            for reading in map(simplified_reading, sentences(documents))
            for at in range(0, len(reading), LONGEST)
        ]
        states = np.concatenate([row.states for row in network.encode(rows, "native")])
        for part in np.array_split(states, len(states) // 256 + 1):
            network.characters(part, part[:0])[0].argmax(1)

    return read


def throughput(documents, peer_model, share):
    """Each system has the share of the documents that it reads."""
    systems = {
        "Kanwu, balanced": (kanwu(threads=1), 1),
        "Kanwu, cautious": (kanwu(threads=1, level="cautious"), max(share // 4, 1)),
        "Kanwu, thorough": (kanwu(threads=1, level="thorough"), share),
        "The peer's network as an int8 graph": (int8_graph(peer_model), max(share // 4, 1)),
    }
    if find_spec("pycorrector"):
        systems["pycorrector"] = pycorrector(peer_model), share
    else:
        print("pycorrector is not installed, so it is left out")
    seconds, read = dict.fromkeys(systems, 0.0), dict.fromkeys(systems, 0)
    for work, _ in systems.values():
        work([documents[0][:2]])
    for turn in range(TURNS):
        for name, (work, step) in systems.items():
            if part := documents[::step][turn::TURNS]:
                seconds[name] += timed(work, part)
                read[name] += characters(part)
    rates = {name: read[name] / seconds[name] for name in systems}
    for name, rate in rates.items():
        ratio = rates["Kanwu, balanced"] / rate
        print(f"{name}: {rate:,.0f} characters a CPU second; balanced is {ratio:.1f} times that")


def scaling(documents):
    if usable_cores() < 2:
        return
    kanwu()(documents[:1])
    one, two = (timed(kanwu(threads=n), documents, clock=time.perf_counter) for n in (1, 2))
    print(
        f"two cores: {characters(documents) / two:,.0f} characters a second, {one / two:.2f}x one"
    )


def python_share(documents, name="Chinese"):
    """The share of the time that is not spent in onnxruntime."""
    run, inside, work = InferenceSession.run, [], kanwu(threads=1)

    def counted(*arguments, **keywords):
        start = time.process_time()
        outputs = run(*arguments, **keywords)
        inside.append(time.process_time() - start)
        return outputs

    work(documents[:1])
    with patch.object(InferenceSession, "run", counted):
        whole = timed(work, documents[1:])
    print(
        f"{name}: {characters(documents[1:]) / whole:,.0f} characters a CPU second, "
        f"{1 - sum(inside) / whole:.1%} of the time outside the models"
    )


def latency(documents, name="Chinese"):
    checker, (first, *others) = Checker(), sentences(documents)
    checker.check(first)
    times = [1000 * timed(checker.check, each, clock=time.perf_counter) for each in others]
    middle, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name}, one sentence: median {middle:.1f} ms, 95th percentile {slow:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--peer-model", default=PEER_MODEL)
    parser.add_argument("--peer-share", type=int, default=40)
    options = parser.parse_args()
    documents = read_documents(options.pairs)
    latency(documents[::20])
    python_share(documents[::4])
    scaling(documents[::4])
    throughput(documents, options.peer_model, options.peer_share)


if __name__ == "__main__":
    main()
