"""`kanwu adapt`."""

import time
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from kanwu.cli.corpora import Files, Text, documents
from kanwu.errors import KanwuError, require_train_extra
from kanwu.text.edit import Writer


def adapt(
    *text: Text,
    output: Path,
    pairs: Files = (),
    writer: Writer = "native",
    model: str | None = None,
    minutes: Annotated[float, Parameter(validator=validators.Number(gte=3))] = 14,
    seed: int = 0,
) -> None:
    """Adapt the model to your own clean text, and print held-out scores before and after.

    Parameters
    ----------
    text
        Clean documents of your field, or folders of them.
    output
        The model folder to make.
    pairs
        A file of real sentences with their corrections. May be repeated.
    writer
        Who wrote the pairs, and will write the text to be checked.
    model
        The model folder to start from, in place of the embedded one.
    minutes
        The most time to take. More helps where there is much text.
    seed
        Picks the held-out sentences and the planted errors.
    """
    deadline = time.monotonic() + 60 * minutes
    if not text:
        raise KanwuError("name the documents or folders to learn from")
    require_train_extra("kanwu adapt")
    from kanwu.train.adapt import Field, adapt_model

    field = Field.read(documents(text), pairs, writer, seed)
    before, after = adapt_model(field, model, output, deadline)
    print(f"{'Held out':24}{'F1':>6}{'':9}Correct sentences changed")
    for name, old in before.items():
        new = after[name]
        alarms = f"{old.false_alarms:.1f}% → {new.false_alarms:.1f}%"
        print(f"{name:24}{old.value:6.1f} → {new.value:<6.1f}{alarms}")
    if any(after[name].value < old.value for name, old in before.items()):
        print("A score fell: check that the text is clean, and compare before you use this model.")
    print(f"The model is in {output}. Use it with --model {output}")
