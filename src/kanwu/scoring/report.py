"""All the figures for one system on one data set, as data and as a table."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from kanwu.scoring.bootstrap import Interval, gain_interval, interval
from kanwu.scoring.comparison import Comparison
from kanwu.scoring.counts import Counts

Figures = dict[str, Any]

_LABELS = {
    "false_positive_rate": "False positive rate",
    "midu": "MiduCTC score",
    "interval": "95% interval",
}


@dataclass(frozen=True)
class Report:
    """`method` says how the figures were computed, and becomes part of the signature."""

    method: Mapping[str, object]
    edits: Comparison
    counts: Mapping[str, Counts] = field(default_factory=dict)
    rates: Mapping[str, float] = field(default_factory=dict)

    def data(
        self, *, types: bool = False, bounds: bool = False, baseline: Comparison | None = None
    ) -> Figures:
        """The figures by name, in percent."""
        figures: Figures = {name: _row(counts, 1) for name, counts in self.counts.items()}
        figures["edits"] = _row(self.edits.total, 0.5)
        if types:
            # ERRANT's types are an operation and a category, as in R:VERB:TENSE.
            parts = [name.split(":", 1) for name in self.edits.types]
            names = [*sorted({p[0] for p in parts}), *sorted({p[-1] for p in parts})]
            figures["types"] = {name: _row(self.edits.of_type(name), 0.5) for name in names}
        f = self.edits.total.f(0.5)
        if bounds:
            figures["interval"] = _bounded(f, interval(self.edits.parts))
        if baseline:
            gain = f - baseline.total.f(0.5)
            figures["gain"] = _bounded(gain, gain_interval(self.edits.parts, baseline.parts))
        return figures | {name: _percent(rate) for name, rate in self.rates.items()}


def table(figures: Figures) -> list[str]:
    lines, heading = [], None
    for label, row in _rows(figures):
        if row.keys() != heading:
            heading = row.keys()
            titles = "".join(f"{key.upper():>8}" for key in row)
            lines += ["", f"{'':20}{titles}"] if titles.strip() else [""]
        cells = (f"{n:8.2f}" if isinstance(n, float) else f"{n:8}" for n in row.values())
        lines.append(f"{label:20}{''.join(cells)}")
    return lines[1:]


def _rows(figures: Figures) -> Iterator[tuple[str, Mapping[str, float]]]:
    for name, value in figures.items():
        if name == "types":
            yield from ((f"  {type}", row) for type, row in value.items())
        else:
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            yield label, value if isinstance(value, dict) else {"": value}


def _row(counts: Counts, beta: float) -> dict[str, float]:
    shares = {"p": counts.precision, "r": counts.recall, f"f{beta}": counts.f(beta)}
    return {key: _percent(share) for key, share in shares.items()} | asdict(counts)


def _bounded(f: float, bounds: Interval) -> dict[str, float]:
    return dict(zip(("f0.5", "low", "high"), map(_percent, (f, *bounds)), strict=True))


def _percent(share: float) -> float:
    return round(100 * share, 2)
