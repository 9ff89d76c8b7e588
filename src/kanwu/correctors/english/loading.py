"""Finds and opens the English model."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from kanwu.correctors.corrector import EnglishCorrector
from kanwu.correctors.english.spec import EnglishTaggerSpec
from kanwu.correctors.loading import model_folder, stamp_of
from kanwu.correctors.manifest import EMBEDDED, read_manifest
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.correctors.sessions import on_device
from kanwu.correctors.spec import ByLevel
from kanwu.errors import KanwuError

EMBEDDED_ENGLISH = EMBEDDED / "english"
_loading = Lock()


class EnglishModel(NamedTuple):
    corrector: EnglishCorrector
    thresholds: ByLevel


def english_folder(name: str | None) -> Path:
    """The embedded model stands in for None, and for a model of another language."""
    folder = model_folder(name)
    return folder if name and read_manifest(folder).language == "en" else EMBEDDED_ENGLISH


def load_english(folder: Path, device: str) -> EnglishModel:
    """Shared once loaded."""
    with _loading:
        return _open(folder, stamp_of(folder), device)


@lru_cache(maxsize=2)
def _open(folder: Path, stamp: str, device: str) -> EnglishModel:
    with on_device(device):
        match spec := read_manifest(folder).corrector:
            case EnglishTaggerSpec():
                from kanwu.correctors.english.tagger import EnglishTaggerCorrector

                return EnglishModel(EnglishTaggerCorrector(folder, spec), spec.thresholds)
            case Seq2SeqSpec():
                from kanwu.correctors.seq2seq.english import open_english

                return EnglishModel(open_english(folder, spec), spec.thresholds)
    raise KanwuError(f"the model in {folder} is not for English")
