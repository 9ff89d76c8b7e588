from kanwu.train.recipe.kind import Kind
from kanwu.train.settings import Training


class EnglishStage(Training, frozen=True, kw_only=True, tag="english"):
    pass


ENGLISH = Kind(EnglishStage, lambda job: {})
