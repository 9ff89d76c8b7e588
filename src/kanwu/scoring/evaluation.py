"""One system on one data set, by the method asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block, Unit, in_units
from kanwu.scoring.comparison import Comparison, compare_blocks
from kanwu.scoring.counts import share
from kanwu.scoring.data_set import DataSet
from kanwu.scoring.english.annotation import classified, versions
from kanwu.scoring.english.max_match import max_match
from kanwu.scoring.english.references import EnglishSet
from kanwu.scoring.report import Report
from kanwu.scoring.scores import Triple, score

Metric = Literal["edits", "maxmatch"]
Outputs = Sequence[str | Block]
"""A system's sentences, or the blocks of its M2 file."""


@dataclass(frozen=True)
class Evaluation:
    data: DataSet
    metric: Metric = "edits"
    unit: Unit = "sentence"
    types: bool = False

    def report(self, outputs: Outputs) -> Report:
        wanted = self.references()
        if not any(block.edits for block in wanted):
            raise KanwuError("no sentence is left to score")
        method: dict[str, object] = {
            f"{self.unit}s": sum(bool(block.edits) for block in wanted),
            "references": max(len(block.edits) for block in wanted),
            "edits": self._origin(outputs),
        }
        report = Report(method, self.compare(outputs))
        if isinstance(self.data, EnglishSet):
            rates = {"false_positive_rate": self._false_positive_rate(self.data, outputs)}
            return replace(report, rates=rates)
        if any(isinstance(each[0], Block) for each in (outputs, self.data.sentences)):
            return report
        triples = [
            (pair.source.strip(), [target.strip() for target in pair.targets], output.strip())
            for pair, output in zip(self.data.pairs, _texts(outputs), strict=True)
            if pair.targets
        ]
        return _with_sentence_scores(report, triples)

    def compare(self, outputs: Outputs) -> Comparison:
        if self.metric == "edits":
            return compare_blocks(self.edits(outputs), self.references())
        if not isinstance(self.data, EnglishSet):
            raise KanwuError("MaxMatch is for English")
        texts = zip(self.data.tokens(_texts(outputs)), self.data.pairs, strict=True)
        units = in_units([Block(tokens, {}, doc=pair.doc) for tokens, pair in texts], self.unit)
        return max_match(self.references(), [block.tokens for block in units])

    def references(self) -> list[Block]:
        return in_units(self.data.references(types=self.types), self.unit)

    def edits(self, outputs: Outputs) -> list[Block]:
        given = [each for each in outputs if isinstance(each, Block)]
        if not given:
            return in_units(self.data.edits(_texts(outputs), types=self.types), self.unit)
        if self.types and isinstance(self.data, EnglishSet):
            given = classified(given)
        blocks = []
        for own, block in zip(given, self.data.references(), strict=True):
            if own.tokens != block.tokens:
                place = block.source[:20]
                raise KanwuError(f"the M2 and the references differ in their tokens at {place!r}")
            blocks.append(replace(own, doc=block.doc))
        return in_units(blocks, self.unit)

    def _origin(self, outputs: Outputs) -> str:
        """Where the system's edits come from."""
        if self.metric == "maxmatch":
            return self.metric
        if isinstance(outputs[0], Block):
            return "m2"
        if isinstance(self.data, EnglishSet):
            return versions()
        return "m2+text" if isinstance(self.data.sentences[0], Block) else "text"

    @staticmethod
    def _false_positive_rate(data: EnglishSet, outputs: Outputs) -> float:
        both = zip(data.references(), data.tokens(_texts(outputs)), strict=True)
        changed = [tokens != block.tokens for block, tokens in both if not all(block.versions)]
        return share(sum(changed), len(changed))


def _texts(outputs: Outputs) -> list[str]:
    return [each if isinstance(each, str) else (*each.targets, each.source)[0] for each in outputs]


def _with_sentence_scores(report: Report, triples: Sequence[Triple]) -> Report:
    """A set whose targets all keep their length is compared place by place."""
    by_position = all(len(t) == len(source) for source, targets, _ in triples for t in targets)
    aligned = score(triples)
    scores = score(triples, by_position=True) if by_position else aligned
    return replace(
        report,
        method={**report.method, "characters": "position" if by_position else "diff"},
        counts={
            "sentence_detection": scores.sentence_detection,
            "sentence_correction": scores.sentence_correction,
            "character_detection": scores.character_detection,
            "character_correction": scores.character_correction,
        },
        rates={
            "accuracy": scores.accuracy,
            "false_positive_rate": scores.false_positive_rate,
            "midu": aligned.midu,
        },
    )
