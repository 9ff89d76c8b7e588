"""Every kind of stage, by its name in a recipe."""

from typing import Any

from kanwu.train.english.stage import ENGLISH
from kanwu.train.grammar.stage import GRAMMAR
from kanwu.train.ranking.stage import RANKING_KINDS
from kanwu.train.recipe.cleaning import CLEANING
from kanwu.train.recipe.kind import Kind
from kanwu.train.recipe.taggers import DECODER, TAGGER
from kanwu.train.seq2seq.stage import SEQ2SEQ
from kanwu.train.settings import Stage

_ALL: list[Kind[Any]] = [TAGGER, DECODER, CLEANING, GRAMMAR, SEQ2SEQ, *RANKING_KINDS, ENGLISH]
KINDS = {str(kind.settings.__struct_config__.tag): kind for kind in _ALL}


def kind_of(stage: Stage) -> Kind[Any]:
    return KINDS[str(stage.__struct_config__.tag)]
