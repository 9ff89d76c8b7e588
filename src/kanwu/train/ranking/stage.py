from kanwu.train.recipe.kind import Kind
from kanwu.train.settings import Training


class RankerStage(Training, frozen=True, kw_only=True, tag="ranker"):
    pass


RANKING_KINDS = [Kind(RankerStage, lambda job: {})]
