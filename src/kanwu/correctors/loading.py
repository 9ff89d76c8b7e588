"""Finds a model folder, converting a BERT corrector where need be, and opens it."""

import hashlib
import re
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from platformdirs import user_cache_path

from kanwu.correctors.corrector import Corrector
from kanwu.correctors.global_attention import GlobalAttentionCorrector
from kanwu.correctors.manifest import (
    EMBEDDED,
    FORMAT,
    MANIFEST,
    ByLevel,
    GlobalAttentionSpec,
    MaskedLmSpec,
    TaggerSpec,
    VoteSpec,
    read_manifest,
)
from kanwu.correctors.masked_lm import MaskedLmCorrector
from kanwu.correctors.tagger import TaggerCorrector
from kanwu.correctors.vote import VoteCorrector, Voter
from kanwu.errors import KanwuError, require_train_extra

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_loading = Lock()


class Model(NamedTuple):
    corrector: Corrector
    thresholds: ByLevel


def load_model(name: str | None) -> Model:
    """The model in a folder or under a hub name; None is the embedded one. Shared once loaded."""
    with _loading:
        folder = model_folder(name)
        return _open(folder, _stamp(folder))


def model_folder(name: str | None) -> Path:
    if name is None:
        return EMBEDDED
    path = Path(name).expanduser().resolve()
    if (path / MANIFEST).is_file():
        return path
    if (path / "config.json").is_file():
        return _converted(str(path), _stamp(path))
    if not path.exists() and _HUB_NAME.fullmatch(name):
        return _converted(name, "")
    raise KanwuError(
        f"no model at {name}: give a folder with {MANIFEST} or config.json, or a hub name"
    )


def _stamp(folder: Path) -> str:
    """Changes when a file in `folder` does."""
    stats = ((file.name, file.stat()) for file in sorted(folder.iterdir()))
    return repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])


@lru_cache(maxsize=2)
def _open(folder: Path, stamp: str, within: tuple[Path, ...] = ()) -> Model:
    spec = read_manifest(folder).corrector
    match spec:
        case TaggerSpec():
            corrector: Corrector = TaggerCorrector(folder, spec)
        case MaskedLmSpec():
            corrector = MaskedLmCorrector(folder, spec)
        case GlobalAttentionSpec():
            corrector = GlobalAttentionCorrector(folder, spec)
        case VoteSpec():
            return _open_vote(folder, spec, within)
    return Model(corrector, spec.thresholds)


def _open_vote(folder: Path, spec: VoteSpec, within: tuple[Path, ...]) -> Model:
    """`within` are the votes that this one is a member of."""
    if folder in within:
        raise KanwuError(f"the vote in {folder} is a member of itself")
    models = {}
    for name in dict.fromkeys(member.model for member in spec.members):
        beside = folder / Path(name or "").expanduser()
        own = model_folder(str(beside) if name and (beside.exists() or name[0] == ".") else name)
        models[name] = _open(own, _stamp(own), (*within, folder))
    vote = VoteCorrector([Voter(each, *models[each.model]) for each in spec.members], spec.rule)
    return Model(vote, vote.thresholds)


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
