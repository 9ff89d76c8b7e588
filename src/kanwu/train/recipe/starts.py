"""The tagger that a stage starts from: a checkpoint, a BERT-type encoder, or a new one."""

import shutil
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import torch
from torch import nn

from kanwu.correctors.manifest import read_vocabulary
from kanwu.errors import KanwuError
from kanwu.text.chars import is_han
from kanwu.text.tokens import SPECIALS
from kanwu.train.data.corpus import commonest_tokens
from kanwu.train.data.examples import Examples
from kanwu.train.noise.confusions import any_character
from kanwu.train.settings import TaggerStage
from kanwu.train.tagger import Tagger
from kanwu.train.weights import Weights

CHECKPOINTS = (".safetensors", ".safetensors.xz")
_HEAD_WIDTH = 64
_SPREAD = 0.03


def read_checkpoint(source: str) -> tuple[Tagger, Sequence[str]]:
    """A tagger, and the vocabulary in the folder that holds it."""
    path = Path(source)
    tagger, tokens = Weights.read(path).tagger(), read_vocabulary(path.parent).tokens
    if tagger.token.num_embeddings != len(tokens):
        raise KanwuError(f"{path} does not go with the vocabulary beside it")
    return tagger, tokens


def copy_model(source: Path, folder: Path) -> None:
    """Without the files' permissions: an installed model may be read-only."""
    for file in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(file, folder / file.name)


def starting_point(
    stage: TaggerStage, examples: Examples
) -> tuple[Tagger, Sequence[str], Tagger | None]:
    """The tagger to train, its vocabulary, and its teacher if it has one."""
    teacher, tokens = read_checkpoint(stage.teacher) if stage.teacher else (None, None)
    if stage.start and stage.start.endswith(CHECKPOINTS):
        tagger, own = read_checkpoint(stage.start)
        if tokens not in (None, own):
            raise KanwuError(f"stage {stage.name}: the teacher has another vocabulary")
        return tagger, own, teacher
    if stage.start is None:
        tokens = tokens or _vocabulary(stage, examples, any_character().items)
        return _new(stage, len(tokens), teacher), tokens, teacher
    from kanwu.train.bert import read_bert  # transformers takes seconds to import

    tokens = tokens or _vocabulary(stage, examples, filter(is_han, read_bert(stage.start)[1]))
    return *read_bert(stage.start, tokens), teacher


def _vocabulary(stage: TaggerStage, examples: Examples, spare: Iterable[str]) -> list[str]:
    """The text's own tokens, then `spare` characters while there is room."""
    texts = chain(examples.corpus, (example.faulty.fixed for example in examples.real))
    return list(dict.fromkeys([*SPECIALS, *commonest_tokens(texts), *spare]))[: stage.vocabulary]


def _new(stage: TaggerStage, size: int, teacher: Tagger | None) -> Tagger:
    """A student's token table starts as the principal components of its teacher's."""
    width = stage.width
    tagger = Tagger(size, width, stage.depth, width // _HEAD_WIDTH, 4 * width)
    for table in (tagger.token, tagger.position):
        nn.init.normal_(table.weight, std=_SPREAD)
    nn.init.zeros_(tagger.writer.weight)
    if teacher:
        centred = teacher.token.weight.detach() - teacher.token.weight.detach().mean(0)
        components = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:width].T
        tagger.token.weight.data[:, : components.size(1)] = components
    return tagger
