"""The Checker's options as flags, for every command that takes them."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from kanwu.checker.settings import Device, Language
from kanwu.text.edit import Level, Writer


@Parameter(name="*", group="Checker options")
@dataclass(frozen=True)
class Options:
    language: Language | None = None
    "The text's language. By default it is decided for each sentence."

    level: Level | None = None
    "How much to report. By default balanced, but cautious where text is changed unseen."

    writer: Writer | None = None
    "Who wrote the text. More errors are expected of a learner."

    only: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    "Kinds of error to report, such as spelling,missing."

    allow: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    "Words never to touch, with commas between them."

    disable: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    "Ids of rules to switch off, with commas between them."

    templates: Annotated[tuple[Path, ...], Parameter(show_default=False)] = ()
    "A file of your own redundancy templates. May be repeated."

    model: str | None = None
    "A model folder or a hub name, in place of the embedded model."

    threads: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None
    "How many threads the models use."

    device: Device | None = None
    "Where the models run. By default the CPU; cuda needs onnxruntime-gpu."

    def given(self) -> dict[str, Any]:
        """The flags that were given, as keywords for `Checker`."""
        return {
            name: _listed(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value
        }


NO_OPTIONS = Options()
"""The default of a command's `options` parameter."""


def _listed(values: tuple[Any, ...]) -> tuple[str, ...]:
    if isinstance(values[0], Path):  # A file's name may have a comma in it.
        return tuple(map(str, values))
    return tuple(filter(None, map(str.strip, re.split("[,，]", ",".join(values)))))
