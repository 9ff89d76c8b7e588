"""The tables of docs/ranking.md.

    python benchmarks/ranking.py baselines DATA/zh/cltc_qe
    python benchmarks/ranking.py embedded DATA/zh/cltc_qe
    python benchmarks/ranking.py published DATA/zh/cltc_qe runs/ranker-published
    python benchmarks/ranking.py speed DATA/zh/cltc_qe

A row has the picks' F0.5 and the Pearson correlation, on the minimal and the fluency references.
"""

import math
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from statistics import median, quantiles
from types import SimpleNamespace

import msgspec

from kanwu.checker.estimation import EMBEDDED_RANKER, load_ranker
from kanwu.checker.ranking import rank
from kanwu.checker.versions import Tokenised, version_of
from kanwu.correctors.manifest import read_manifest
from kanwu.correctors.ranking.estimate import SOURCE, Estimate
from kanwu.correctors.ranking.evidence import Witnesses
from kanwu.correctors.ranking.expectation import estimates
from kanwu.correctors.ranking.pieces import Piecewise
from kanwu.correctors.ranking.ranker import Ranker, open_ranker
from kanwu.correctors.ranking.trees import TreeEstimator, patches_of, read_forests
from kanwu.scoring.candidates import Outcome, measures, read_listings, sentence_scores

TUNED = 600
"""The sentences before this one have steered choices."""
SAMPLE = 300


def row(name, sets, choose, first=TUNED):
    """`choose` gives a listing's pick and its hypotheses' scores."""
    cells = []
    for listings in sets:
        found = measures([Outcome(each, *choose(each)) for each in listings[first:]])
        cells += f"{100 * found['F0.5']:.1f}", f"{found.get('Pearson', math.nan):.3f}"
    print("|", " | ".join([name + ("" if first else ", all sentences"), *cells]), "|", flush=True)


def baselines(sets):
    for listings in sets:
        pairs = [
            (ours, stored)
            for each in listings
            for ours, stored in zip(
                sentence_scores(each.source, each.targets, each.texts), each.truths(), strict=True
            )
        ]
        same = sum(abs(ours - stored) < 1e-3 for ours, stored in pairs) / len(pairs)
        gap = sum(abs(ours - stored) for ours, stored in pairs) / len(pairs)
        print(f"our scorer gives the stored f05 for {same:.1%}; mean difference {gap:.4f}")

    def by(scores):
        return lambda each: (each.texts[(s := scores(each)).index(max(s))], s)

    for first in (TUNED, 0):
        random = Random(0)
        row("random", sets, by(lambda x, r=random: [r.random() for _ in x.texts]), first)
        row("first", sets, by(lambda x: [-at for at in range(len(x.texts))]), first)
        row("oracle", sets, by(lambda x: x.truths()), first)


@cache
def aligned(source, texts):
    tokens = Tokenised.of(source)
    return tokens.reading, [version_of(tokens, Tokenised.of(text)) for text in texts]


def chooser(ranker):
    @cache
    def choose(source, texts):
        reading, versions = aligned(source, texts)
        found = ranker.rank(reading, dict.fromkeys(versions, 1) | {SOURCE: 0})
        named = dict(zip(versions, texts, strict=True)) | {SOURCE: source}
        return named[next(iter(found))], [found[version].score for version in versions]

    return lambda listing: choose(listing.source, tuple(listing.texts))


def embedded(sets):
    spec = read_manifest(EMBEDDED_RANKER).corrector
    forests = read_forests(EMBEDDED_RANKER / spec.estimators[0].file)
    hear = cache(Witnesses().hear)
    witnesses = SimpleNamespace(hear=lambda reading, patches: hear(reading, tuple(patches)))
    trees = Piecewise(TreeEstimator(forests, witnesses))

    def by_ngrams(reading, poll):
        edits = witnesses.hear(reading, patches_of(poll)).edits
        gains = {version: sum(edits[each]["fluency.net"] for each in version) for version in poll}
        scores = {version: (1 + math.tanh(gain / 8)) / 2 for version, gain in gains.items()}
        return {each: Estimate(score, [score] * len(each)) for each, score in scores.items()}

    def by_tagger(reading, poll):
        edits = witnesses.hear(reading, patches_of(poll)).edits
        chances = {patch: math.exp(facts["grammar.mean"]) for patch, facts in edits.items()}
        return estimates(poll, chances, 0, 0)

    def alone(reading, poll):
        """Each candidate as if it were the only one, and the source as if there were none."""
        evidence = witnesses.hear(reading, patches_of(poll))

        def only(_, patches):
            return evidence._replace(edits={patch: evidence.edits[patch] for patch in patches})

        single = TreeEstimator(forests, SimpleNamespace(hear=only))
        return {each: single.estimate(reading, {each: 1, SOURCE: 0})[each] for each in poll}

    parts = {
        "n-grams": by_ngrams,
        "grammar tagger": by_tagger,
        "trees, each candidate alone": alone,
    }
    for name, estimate in parts.items():
        row(name, sets, chooser(Ranker(spec, [Piecewise(SimpleNamespace(estimate=estimate))])))
    for first in (TUNED, 0):
        row("embedded", sets, chooser(Ranker(spec, [trees])), first)
    rules = msgspec.structs.replace(spec, enumeration=True)
    row("embedded, enumeration rules", sets, chooser(Ranker(rules, [trees])))


def published(sets, folder):
    """On a sample, since each of seven networks reads every candidate."""
    sets = [listings[: TUNED + SAMPLE] for listings in sets]

    def cached(estimator):
        estimate = cache(lambda reading, poll: estimator.estimate(reading, dict(poll)))
        return SimpleNamespace(estimate=lambda text, poll: estimate(text, tuple(poll.items())))

    spec = read_manifest(folder).corrector
    whole = open_ranker(folder, spec)
    estimators = list(map(cached, whole.estimators))
    right, punctuation = cached(whole.right), cached(whole.punctuation)
    plain = msgspec.structs.replace(spec, enumeration=False)
    for part, estimator in zip(spec.estimators, estimators, strict=True):
        row(part.network, sets, chooser(Ranker(plain, [estimator])))
    row("embedded", sets, chooser(load_ranker(None)))
    mean = Ranker(plain, estimators)
    row("mean", sets, chooser(mean))
    for votes in (1, 3, 4):
        voting = msgspec.structs.replace(plain, fusion="vote", votes=votes)
        row(f"vote of {votes}", sets, chooser(replace(mean, spec=voting)))
    row("mean, source is right", sets, chooser(replace(mean, right=right)))
    row("mean, punctuation", sets, chooser(replace(mean, punctuation=punctuation)))
    row("mean, enumeration", sets, chooser(replace(mean, spec=spec)))
    row("all together", sets, chooser(Ranker(spec, estimators, right, punctuation)))


def speed(sets):
    def milliseconds(source, texts):
        began = time.process_time()
        rank(source, texts)
        return 1000 * (time.process_time() - began)

    usual = [each for each in sets[0] if 28 <= len(each.source) <= 32][:100]
    print(f"first call: {milliseconds(usual[0].source, usual[0].texts):.0f} ms")
    times = [milliseconds(each.source, each.texts) for each in usual]
    print(f"ten candidates: median {median(times):.1f} ms, 95% {quantiles(times, n=20)[-1]:.1f} ms")
    for count in (10, 100):
        source = "".join(each.source for each in usual[:count])
        texts = ["".join(each.texts[at] for each in usual[:count]) for at in range(10)]
        print(f"ten candidates of {len(source)} characters: {milliseconds(source, texts):.0f} ms")


if __name__ == "__main__":
    job, data, *folders = sys.argv[1:]
    both = [read_listings(Path(data, f"dev_{name}.jsonl")) for name in ("minimal", "fluency")]
    jobs = {each.__name__: each for each in (baselines, embedded, published, speed)}
    jobs[job](both, *map(Path, folders))
