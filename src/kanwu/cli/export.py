"""`kanwu export`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from kanwu.errors import KanwuError, require_train_extra


def export(
    source: str,
    /,
    *,
    output: Path,
    screen: Path | None = None,
    prompt: Annotated[str, Parameter(show_default=False)] = "",
    language: Literal["zh", "en"] | None = None,
) -> None:
    """Turn a checkpoint, or a BERT, BART or T5 corrector, into a model folder.

    Parameters
    ----------
    source
        The checkpoint of a tagger or an encoder-decoder, or a corrector's folder or hub name.
    output
        The model folder to make.
    screen
        The checkpoint of a smaller tagger, which picks what the first one reads.
    prompt
        What a BART or T5 corrector expects before each sentence.
    language
        What an encoder-decoder corrects. By default Chinese, if its tokeniser has that.
    """
    require_train_extra("kanwu export")
    from kanwu.train.export import export_bert, export_checkpoints
    from kanwu.train.recipe.starts import CHECKPOINTS
    from kanwu.train.seq2seq.export import export_seq2seq
    from kanwu.train.seq2seq.starts import is_seq2seq

    checkpoint, decodes = source.endswith(CHECKPOINTS), is_seq2seq(source)
    if screen and (decodes or not checkpoint):
        raise KanwuError("--screen goes only with a tagger's checkpoint")
    if prompt and (checkpoint or not decodes):
        raise KanwuError("--prompt goes only with a BART or T5 corrector")
    if decodes:
        export_seq2seq(source, output, language=language, prompt=prompt)
    elif language == "en":
        raise KanwuError("--language goes only with an encoder-decoder")
    elif checkpoint:
        export_checkpoints(Path(source), screen, output)
    else:
        export_bert(source, output)
