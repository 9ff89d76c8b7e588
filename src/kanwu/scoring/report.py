"""All the figures for one system on one data set, as data and as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from rapidfuzz.distance import Indel

from kanwu.errors import KanwuError
from kanwu.scoring.counts import Counts
from kanwu.scoring.edits import Annotations, annotate, compare, score_edits
from kanwu.scoring.blocks import Block, Mark
from kanwu.scoring.scores import Triple, score

MAX_LENGTH = 10_000
MAX_ALIGNMENT = 2_000_000
"""A sentence's length times the number of characters that its correction adds or removes."""

_LABELS = {"false_positive_rate": "False positive rate", "midu": "MiduCTC score"}


@dataclass(frozen=True)
class Report:
    """`method` says how the figures were computed, and becomes part of the signature."""

    method: Mapping[str, object]
    edits: Counts
    counts: Mapping[str, Counts] = field(default_factory=dict)
    rates: Mapping[str, float] = field(default_factory=dict)

    def data(self) -> dict[str, object]:
        """The figures by name, in percent."""
        return {
            **{name: _row(counts, "f1", 1) for name, counts in self.counts.items()},
            "edits": _row(self.edits, "f0.5", 0.5),
            **{name: _percent(rate) for name, rate in self.rates.items()},
        }

    def table(self) -> str:
        lines, heading = [], None
        for name, value in self.data().items():
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            row = value if isinstance(value, dict) else {"": value}
            if row.keys() != heading:
                heading = row.keys()
                titles = "".join(f"{key.upper():>8}" for key in row)
                lines += ["", f"{'':20}{titles}"] if titles.strip() else [""]
            cells = (f"{n:8.2f}" if isinstance(n, float) else f"{n:8}" for n in row.values())
            lines.append(f"{label:20}{''.join(cells)}")
        return "\n".join(lines[1:])


def report(triples: Sequence[Triple]) -> Report:
    """Every metric. A set whose targets all keep their length is compared place by place."""
    if not triples:
        raise KanwuError("no sentence is left to score")
    triples = [(s.strip(), [t.strip() for t in targets], o.strip()) for s, targets, o in triples]
    for source, targets, output in triples:
        require_alignable(source, [*targets, output])
    by_position = all(len(t) == len(source) for source, targets, _ in triples for t in targets)
    aligned = score(triples)
    scores = score(triples, by_position=True) if by_position else aligned
    return Report(
        {
            "sentences": len(triples),
            "references": max(len(targets) for _, targets, _ in triples),
            "characters": "position" if by_position else "diff",
            "edits": "text",
        },
        score_edits(triples),
        {
            "sentence_detection": scores.sentence_detection,
            "sentence_correction": scores.sentence_correction,
            "character_detection": scores.character_detection,
            "character_correction": scores.character_correction,
        },
        {
            "accuracy": scores.accuracy,
            "false_positive_rate": scores.false_positive_rate,
            "midu": aligned.midu,
        },
    )


def report_m2(blocks: Sequence[Block], outputs: Sequence[Block | str]) -> Report:
    """The edit counts against M2 references, of a system's own M2 or of its sentences."""
    proposed = [_proposed(*both) for both in zip(blocks, outputs, strict=True)]
    wanted = [block.versions for block in blocks]
    method = {
        "sentences": sum(map(bool, wanted)),
        "references": max(map(len, wanted)),
        "edits": "m2" if isinstance(outputs[0], Block) else "m2+text",
    }
    return Report(method, compare(zip(proposed, wanted, strict=True)))


def _proposed(block: Block, output: Block | str) -> Annotations:
    if isinstance(output, Block):
        if output.tokens != block.tokens:
            raise KanwuError(f"the M2 files differ in sentences or tokens at {block.source[:20]!r}")
        return output.versions
    if len(block.source) != len(block.tokens):
        raise KanwuError(
            f"the M2 references are not split into single characters at {block.source[:20]!r}:"
            " give the output as M2 with the same tokens"
        )
    require_alignable(block.source, [output])
    return [[Mark(*c) for c in annotate(block.source, [output])[0]]]


def require_alignable(source: str, versions: Sequence[str]) -> None:
    """Refuse what would take too long to align."""
    for version in versions:
        shorter, longer = sorted((len(source), len(version)))
        if longer > MAX_LENGTH or shorter * Indel.distance(source, version) > MAX_ALIGNMENT:
            raise KanwuError(
                f"the text that starts {source[:20]!r}, or its correction, is too long to align"
                f" ({longer:,} characters): give one sentence a line"
            )


def _row(counts: Counts, name: str, beta: float) -> dict[str, float]:
    shares = {"p": counts.precision, "r": counts.recall, name: counts.f(beta)}
    return {key: _percent(share) for key, share in shares.items()} | asdict(counts)


def _percent(share: float) -> float:
    return round(100 * share, 2)
