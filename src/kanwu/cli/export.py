"""`kanwu export`."""

from pathlib import Path

from kanwu.errors import KanwuError, require_train_extra


def export(source: str, /, *, output: Path, screen: Path | None = None) -> None:
    """Turn a checkpoint or a BERT corrector into a model folder.

    Parameters
    ----------
    source
        A tagger's checkpoint with its vocab.json beside it, or the folder or hub name of a BERT
        masked-language-model corrector.
    output
        The model folder to make.
    screen
        The checkpoint of a smaller tagger, which picks what the first one reads.
    """
    require_train_extra("kanwu export")
    from kanwu.train.export import export_bert, export_checkpoints

    if source.endswith((".safetensors", ".safetensors.xz")):
        export_checkpoints(Path(source), screen, output)
    elif screen:
        raise KanwuError("--screen goes with a tagger's checkpoint, not with a BERT corrector")
    else:
        export_bert(source, output)
