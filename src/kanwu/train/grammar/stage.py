from kanwu.train.recipe.kind import Kind
from kanwu.train.settings import Training


class GrammarStage(Training, frozen=True, kw_only=True, tag="grammar"):
    pass


GRAMMAR = Kind(GrammarStage, lambda job: {})
