"""Our network computes what transformers does, before and after its export."""

from random import Random

import numpy as np
import pytest
import torch
import transformers

from kanwu.cli import run
from kanwu.correctors.seq2seq.cursor import places
from kanwu.correctors.seq2seq.inputs import framed
from kanwu.correctors.seq2seq.network import Network
from kanwu.errors import KanwuError
from kanwu.train.seq2seq.batches import Lesson, batch_of
from kanwu.train.seq2seq.network import packed
from kanwu.train.seq2seq.starts import read_model, rebuilt


def lessons(*lengths):
    def ids(length):
        return random.choices(range(4, 30), k=length)

    random = Random(0)
    return [Lesson(ids(n), ids(n + 1), True, [ids(9 - n % 5)], [ids(3)]) for n in lengths]


@torch.no_grad()
def ours(network, batch):
    memory = network.encode(*batch[:4])
    return network.decode(memory, batch.tokens, batch.places, packed(batch.tokens))[0]


@torch.no_grad()
def theirs(model, batch):
    source, tokens = batch.source.clamp(min=0), batch.tokens.clamp(min=0)
    logits = model(source, batch.source >= 0, decoder_input_ids=tokens).logits
    return logits.log_softmax(2)[batch.tokens >= 0]


@pytest.mark.parametrize("name", ["t5", "flan", "mt5", "bart"])
def test_probabilities_are_those_of_transformers(pretrained, name):
    folder, original = pretrained(name)
    model = read_model(str(folder))
    batch = batch_of(lessons(3, 55 if name == "bart" else 140, 17), model.spec)
    torch.testing.assert_close(
        ours(model.network, batch), theirs(original, batch), atol=1e-4, rtol=0
    )


def test_the_frame_follows_the_tokeniser_and_the_prompt(pretrained):
    bart, t5 = (read_model(str(pretrained(name)[0]), prompt="We They ") for name in ("bart", "t5"))
    assert (bart.spec.frame.opening, bart.spec.frame.start) == ((3, 4, 5), (1, 3))
    assert (t5.spec.frame.opening, t5.spec.frame.start) == ((4, 5), (0,))
    assert bart.language == "en"


@pytest.mark.parametrize("architecture", ["multi-enc-enc", "multi-enc-dec"])
def test_an_untrained_context_path_changes_nothing(pretrained, architecture):
    model = read_model(str(pretrained("flan")[0]))
    batch = batch_of(lessons(3, 8), model.spec)
    assert torch.equal(
        ours(rebuilt(model.network, architecture), batch), ours(model.network, batch)
    )


@pytest.mark.parametrize("name", ["flan", "bart"])
def test_the_exported_graphs_agree_with_and_without_the_cache(pretrained, tmp_path, name):
    small = {"num_layers": 1} if name == "flan" else {}
    folder, original = pretrained(name, vocab_size=3200, **small)  # large enough for int8
    assert run(["export", str(folder), "--output", str(tmp_path / "model")]) == 0
    spec = read_model(str(tmp_path / "model/seq2seq.safetensors")).spec
    (lesson,) = lessons(11)
    batch = batch_of([lesson], spec)
    step = Network(tmp_path / "model").read(framed(spec, lesson.source), "native")
    (tokens,) = batch.tokens.tolist()
    where = [next(places(lesson.source, []))] * len(tokens)
    whole, _ = step([tokens], [where], None)
    expected = theirs(original, batch).numpy()
    # Under 0.05 but for AVX2, whose sums of two int8 products can saturate.
    assert np.abs(whole[0] - expected).mean() < 0.06 * expected.std()
    parts, cache = [], None
    for part in (slice(0, 1), slice(1, 6), slice(6, 7), slice(7, None)):
        scores, cache = step([tokens[part]] * 2, [where[part]] * 2, cache)
        parts.append(scores[1])
    np.testing.assert_allclose(np.concatenate(parts), whole[0], atol=0.05 * expected.std())


def test_other_models_are_refused(pretrained, tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path)
    with pytest.raises(KanwuError, match="of type bert"):
        read_model(str(tmp_path))
    with pytest.raises(KanwuError, match="no tokeniser that fits"):
        read_model(str(pretrained("t5", vocab_size=20)[0]))
