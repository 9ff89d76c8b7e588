"""Finds a model folder, converting a BERT, BART or T5 corrector where need be, and opens it."""

import hashlib
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from platformdirs import user_cache_path

from kanwu.correctors.corrector import Corrector
from kanwu.correctors.global_attention import GlobalAttentionCorrector
from kanwu.correctors.grammar.corrector import Seq2EditCorrector
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.manifest import (
    EMBEDDED,
    FORMAT,
    MANIFEST,
    GlobalAttentionSpec,
    MaskedLmSpec,
    StageSpec,
    TaggerSpec,
    TemplatesSpec,
    VoteSpec,
    read_manifest,
)
from kanwu.correctors.masked_lm import MaskedLmCorrector
from kanwu.correctors.pipeline import Pipeline, Stage
from kanwu.correctors.ranking.spec import RankerSpec
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.correctors.sessions import current_device
from kanwu.correctors.spec import ByLevel, Staging
from kanwu.correctors.tagger import TaggerCorrector
from kanwu.correctors.vote import VoteCorrector, Voter
from kanwu.errors import KanwuError, require_train_extra

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_loading = Lock()


class Model(NamedTuple):
    corrector: Corrector
    """The pipeline, or what stands in front of it. Its changes have passed their thresholds."""
    pipeline: Pipeline
    meaning: Staging | None
    """The templates' stage. They follow the user's settings, so the checker runs them."""

    def for_spelling(self) -> Model:
        return self._replace(corrector=self.pipeline.speller)


def load_model(name: str | None) -> Model:
    """The Chinese model in a folder or under a hub name. Shared once loaded.

    None is the embedded one, which also stands in for a model of another language.
    """
    with _loading:
        folder = model_folder(name)
        if read_manifest(folder).language != "zh":
            folder = EMBEDDED
        return _open(folder, stamp_of(folder) + current_device())


def model_folder(name: str | None) -> Path:
    if name is None:
        return EMBEDDED
    path = Path(name).expanduser().resolve()
    if (path / MANIFEST).is_file():
        return path
    if (path / "config.json").is_file():
        return _converted(str(path), stamp_of(path))
    if not path.exists() and _HUB_NAME.fullmatch(name):
        return _converted(name, "")
    raise KanwuError(
        f"no model at {name}: give a folder with {MANIFEST} or config.json, or a hub name"
    )


def member_folder(owner: Path, name: str | None) -> Path:
    """The model that the manifest in `owner` names."""
    beside = owner / Path(name or "").expanduser()
    return model_folder(str(beside) if name and (beside.exists() or name[0] == ".") else name)


def stamp_of(folder: Path) -> str:
    """Changes when a file in `folder` does."""
    stats = ((file.name, file.stat()) for file in sorted(folder.iterdir()))
    return repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])


@lru_cache(maxsize=2)
def _open(folder: Path, stamp: str, within: tuple[Path, ...] = ()) -> Model:
    """`within` are the models that this one is a member of."""
    if folder in within:
        raise KanwuError(f"the model in {folder} is a member of itself")
    manifest = read_manifest(folder)
    if manifest.language != "zh" or not manifest.stages:
        raise KanwuError(f"the model in {folder} is not for Chinese")

    @cache
    def member(name: str | None) -> Model:
        own = member_folder(folder, name)
        return _open(own, stamp_of(own) + current_device(), (*within, folder))

    stages, meaning = [], None
    for stage in manifest.stages:
        if isinstance(stage.corrector, TemplatesSpec):
            meaning = stage
        else:
            stages.append(Stage(stage, partial(_open_part, folder, stage.corrector, member)))
    pipeline = Pipeline(stages)
    return Model(pipeline, pipeline, meaning)


def _open_part(
    folder: Path, spec: StageSpec, member: Callable[[str | None], Model]
) -> tuple[Corrector, ByLevel]:
    corrector: Corrector
    match spec:
        case TaggerSpec():
            corrector = TaggerCorrector(folder, spec)
        case MaskedLmSpec():
            corrector = MaskedLmCorrector(folder, spec)
        case GlobalAttentionSpec():
            corrector = GlobalAttentionCorrector(folder, spec)
        case Seq2EditSpec():
            corrector = Seq2EditCorrector(folder, spec)
        case Seq2SeqSpec():
            from kanwu.correctors.seq2seq.chinese import open_chinese

            corrector = open_chinese(folder, spec)
        case RankerSpec():
            from kanwu.correctors.ranking.corrector import open_ranking

            corrector = open_ranking(folder, spec, member)
        case VoteSpec():
            vote = VoteCorrector(
                [Voter(m, member(m.model).corrector) for m in spec.members], spec.rule
            )
            return vote, spec.thresholds
    return corrector, spec.thresholds


def _converted(source: str, stamp: str) -> Path:
    """Converts once, in a process of its own, so that torch never loads into this one."""
    digest = hashlib.sha256(f"{FORMAT} {source} {stamp}".encode()).hexdigest()
    folder = user_cache_path("kanwu") / "models" / digest[:16]
    if not (folder / MANIFEST).is_file():
        require_train_extra(f"converting {source}")
        command = [sys.executable, "-P", "-m", "kanwu", "export", source, "--output", str(folder)]
        run = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
        if not (folder / MANIFEST).is_file():
            lines = run.stderr.decode(errors="replace").splitlines() or [f"cannot convert {source}"]
            raise KanwuError(lines[-1].removeprefix("kanwu: "))
    return folder
