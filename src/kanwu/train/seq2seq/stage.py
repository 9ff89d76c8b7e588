from kanwu.train.recipe.kind import Kind
from kanwu.train.settings import Training


class Seq2SeqStage(Training, frozen=True, kw_only=True, tag="seq2seq"):
    pass


SEQ2SEQ = Kind(Seq2SeqStage, lambda job: {})
