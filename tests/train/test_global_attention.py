import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import Checker
from kanwu.correctors.global_attention import GlobalAttentionCorrector
from kanwu.correctors.manifest import read_manifest, read_vocabulary
from kanwu.train.global_attention import GlobalAttention
from kanwu.train.recipe.running import run_recipe
from kanwu.train.recipe.starts import read_checkpoint
from kanwu.train.tagger import Tagger
from kanwu.train.weights import Weights

WIDTH, HEADS, SIZE = 8, 2, 30


def literal(decoder, states, ids, sentences, suspects, candidates):
    """The paper's steps, one candidate and one head at a time."""
    offered = {place: [token] for place, token in enumerate(ids)}
    offered |= dict(zip(suspects, candidates, strict=True))
    inputs = {
        (place, j): decoder.norm(decoder.dense(states[place]) + decoder.token.weight[token])
        for place, tokens in offered.items()
        for j, token in enumerate(tokens)
    }
    size = WIDTH // HEADS
    result = torch.zeros(len(suspects), WIDTH)
    for row, i in enumerate(suspects):
        for head in (slice(h * size, (h + 1) * size) for h in range(HEADS)):
            outputs, totals = [], []
            for j in range(len(offered[i])):
                query = decoder.query(inputs[i, j])[head]
                total, output = 0, 0
                for (p, q), other in inputs.items():
                    if sentences[p] != sentences[i] or (p == i and q != j):
                        continue
                    key, value = decoder.key_value(other).chunk(2)
                    weight = math.exp(query @ key[head] / math.sqrt(size))
                    total, output = total + weight, output + weight * value[head]
                outputs.append(output / total)
                totals.append(total)
            for output, total in zip(outputs, totals, strict=True):
                result[row, head] += total / sum(totals) * output
    return result


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=6), st.integers(2, 4))
@torch.no_grad()
def test_sibling_masking_matches_a_literal_version(tokens, k):
    torch.manual_seed(len(tokens))
    suspected, starts_sentence = torch.tensor([(True, True), *tokens]).T
    decoder = GlobalAttention(Tagger(SIZE, WIDTH, 1, HEADS, WIDTH))
    suspects = suspected.nonzero()[:, 0]
    states = torch.randn(len(suspected), WIDTH)
    rest = (
        torch.randint(SIZE, suspected.shape),
        starts_sentence.cumsum(0),
        suspects,
        torch.randint(SIZE, (len(suspects), k)),
    )
    wanted = literal(decoder, states, *(part.tolist() for part in rest))
    torch.testing.assert_close(decoder.attend(states, *rest), wanted, atol=1e-5, rtol=1e-4)


@pytest.fixture(scope="module")
def trained(tiny, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("decoder")
    recipe = f"""[[stage]]
        name = "decoder"
        kind = "decoder"
        start = '{tiny / "tiny.safetensors"}'
        text = ["text.txt"]
        dev = ["dev.jsonl"]
        k = 3
        learner = 0
        error_rate = 0.2
        replacements_only = true
        cached_tokens = 20_000
        steps = 60
        scorings = 1
        learning_rate = 2e-3
        precision = "float32"
        """
    (folder / "gad.toml").write_text(recipe, "utf-8")
    return run_recipe(folder / "gad.toml", data, folder)


def test_the_exported_decoder_corrects(trained):
    checker = Checker(model=trained, level="thorough")
    right = "今天上午，这位医生在图书馆讨论问题。"
    assert checker.fix("今天上午，这位医生在图书管讨论问提。") == right
    assert checker.check(right) == []


@pytest.mark.parametrize(
    "text", ["这位医生在图书管讨论问题。", "今天上五，这位衣生在图书管讨论问提。"]
)
@torch.no_grad()
def test_the_graph_gives_what_the_trained_network_does(trained, text):
    corrector = GlobalAttentionCorrector(trained, read_manifest(trained).corrector)
    row = read_vocabulary(trained).encode(text)
    ((lattice, alone),) = corrector.lattices.find([row], "native")
    assert lattice.candidates.shape[1] == 3
    decoder = GlobalAttention(read_checkpoint(str(trained / "tagger.safetensors"))[0])
    states, ids, *rest = map(torch.from_numpy, lattice)
    inputs = states, ids, torch.zeros_like(ids), *rest
    np.testing.assert_allclose(decoder(*inputs).softmax(1), alone, atol=0.03)
    decoder.load_state_dict(Weights.read(trained / "decoder.safetensors").state())
    np.testing.assert_allclose(decoder(*inputs).softmax(1), corrector.decode(lattice), atol=0.03)
    assert decoder.out.weight.abs().max() > 0
