"""A model folder's manifest: which parts run, with which thresholds."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from kanwu.correctors.english.spec import EnglishTaggerSpec
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.ranking.spec import RankerSpec
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.correctors.spec import ByLevel, CorrectorSpec, Member, Part, Staging
from kanwu.errors import KanwuError
from kanwu.text.ballot import Rule
from kanwu.text.tokens import Vocabulary

EMBEDDED = Path(__file__).parents[1] / "model"
MANIFEST = "manifest.json"
VOCABULARY = "vocab.json"
FORMAT = 1


class TaggerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="tagger"):
    """An edit tagger, perhaps behind a quicker one, perhaps with a judge of its edits."""

    tagger: str
    """A network's name: the stem of its files in the folder."""
    screen: str | None = None
    """The quicker network, which reads everything so that `tagger` reads only the suspects."""
    suspicion: ByLevel = ByLevel(cautious=0.03, balanced=0.03, thorough=0.0)
    """How likely an edit of the screen's must be for `tagger` to look. At 0 it reads everything."""
    reach: Annotated[int, msgspec.Meta(ge=4)] = 20
    """How many tokens `tagger` reads on each side of a suspect."""
    judge: str | None = None
    """The file of the judge's trees."""
    ngrams: tuple[str, ...] = ()
    """The files of the judge's n-gram tables, whose counts are added."""


class MaskedLmSpec(CorrectorSpec, frozen=True, kw_only=True, tag="masked-lm"):
    """A network with no gate, whose character head is read at every position."""

    network: str


class GlobalAttentionSpec(CorrectorSpec, frozen=True, kw_only=True, tag="global-attention"):
    """A tagger read as BERT_CRS, and perhaps the decoder that chooses among its candidates."""

    tagger: str
    decoder: str | None = None
    k: Annotated[int, msgspec.Meta(ge=2)] = 4
    """How many candidates a suspect has."""
    t: float = 0.25
    """The error probability from which a character is a suspect."""
    thresholds: ByLevel = ByLevel(cautious=0.95, balanced=0.7, thorough=0.0)


class VoteSpec(CorrectorSpec, frozen=True, kw_only=True, tag="vote"):
    """An edit-level vote over other models, each with its own thresholds."""

    members: Annotated[tuple[Member, ...], msgspec.Meta(min_length=2)]
    rule: Rule | None = None
    """By default, a majority."""
    thresholds: ByLevel = ByLevel(cautious=0.5, balanced=0.3, thorough=0.2)
    """Low, since each edit has passed its voters' own. The guards may still take it under these."""

    def __post_init__(self) -> None:
        if self.rule and self.rule.systems != len(self.members):
            raise ValueError(f"the rule is for {self.rule.systems} members")


class TemplatesSpec(Part, frozen=True, tag="templates"):
    """The redundancy templates, built in and the user's own."""


StageSpec = (
    TaggerSpec
    | MaskedLmSpec
    | GlobalAttentionSpec
    | VoteSpec
    | Seq2EditSpec
    | Seq2SeqSpec
    | RankerSpec
)


class Stage(Staging, frozen=True, kw_only=True):
    corrector: StageSpec | TemplatesSpec


MEANING = Stage(name="meaning", corrector=TemplatesSpec())
"""What follows a corrector that is not a pipeline."""


class PipelineSpec(Part, frozen=True, tag="pipeline"):
    """Stages that run in turn, each on the output of the last. The first is for spelling."""

    stages: Annotated[tuple[Stage, ...], msgspec.Meta(min_length=1)]

    def __post_init__(self) -> None:
        if len({stage.name for stage in self.stages}) < len(self.stages):
            raise ValueError("two stages have the same name")
        if any(isinstance(stage.corrector, TemplatesSpec) for stage in self.stages[:-1]):
            raise ValueError("templates must be the last stage")


AnySpec = StageSpec | PipelineSpec | EnglishTaggerSpec


class Manifest(Part, frozen=True):
    format: int
    corrector: AnySpec
    language: Literal["zh", "en"] = "zh"

    @property
    def stages(self) -> tuple[Stage, ...]:
        match self.corrector:
            case PipelineSpec(stages):
                return stages
            case EnglishTaggerSpec():
                return ()
            case Seq2EditSpec() | Seq2SeqSpec():
                return Stage(name="grammar", corrector=self.corrector), MEANING
            case _:
                return Stage(name="spelling", corrector=self.corrector), MEANING

    @property
    def speller(self) -> TaggerSpec | None:
        """The first stage's corrector, if it is an edit tagger."""
        first = self.stages[0].corrector if self.stages else None
        return first if isinstance(first, TaggerSpec) else None

    def with_speller(self, speller: TaggerSpec) -> PipelineSpec:
        first, *rest = self.stages
        return PipelineSpec((msgspec.structs.replace(first, corrector=speller), *rest))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        table = msgspec.json.decode(path.read_bytes(), type=dict)
        if table.get("format", FORMAT) != FORMAT:
            raise KanwuError(
                f"{path} has format {table['format']} and this Kanwu reads {FORMAT}: upgrade Kanwu"
            )
        return msgspec.convert(table, Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise KanwuError(f"{path}: {error}") from error


def read_vocabulary(folder: Path) -> Vocabulary:
    path = folder / VOCABULARY
    try:
        return Vocabulary(msgspec.json.decode(path.read_bytes(), type=list[str]))
    except (OSError, msgspec.DecodeError) as error:
        raise KanwuError(f"{path}: {error}") from error
