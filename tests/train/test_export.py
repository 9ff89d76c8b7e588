import json
import shutil

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertModel

from kanwu import Checker, KanwuError
from kanwu.correctors import loading
from kanwu.correctors.manifest import EMBEDDED, read_vocabulary
from kanwu.correctors.network import Network
from kanwu.train.bert import read_bert
from kanwu.train.export import Crown, Trunk, export_checkpoints
from kanwu.train.weights import Weights

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"今天气汽很好。"]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "model"
    export_checkpoints(EMBEDDED / "small.safetensors", None, folder)
    return folder


def test_export_keeps_the_int8_values(exported):
    before = Weights.read(EMBEDDED / "small.safetensors").tensors
    after = Weights.read(exported / "large.safetensors").tensors
    assert before["layers.0.up.weight"].dtype == torch.int8
    assert before.keys() == after.keys()
    assert all(torch.equal(before[name], after[name]) for name in before)


def test_the_graph_agrees_with_torch(exported):
    ids = read_vocabulary(exported).encode("今天的天汽很好，我们去公园散步。")
    (encoded,) = Network(exported, "large").encode([ids], "native")
    with torch.no_grad():
        tagger = Weights.read(exported / "large.safetensors").tagger()
        row = torch.tensor([ids])
        _, gate = Crown(tagger)(row, Trunk(tagger)(row, torch.tensor([0])))
    assert encoded.gate[:-1].max() > 0.9  # the gate is not trained at [SEP]
    assert np.allclose(encoded.gate[:-1], gate[:-1], atol=0.03)
    assert Checker(model=exported).fix("今天的天汽很好。") == "今天的天气很好。"


def test_export_overwrites_nothing(exported):
    with pytest.raises(KanwuError, match="already exists"):
        export_checkpoints(EMBEDDED / "small.safetensors", None, exported)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("manifest.json", '{"format": 99}', "upgrade Kanwu"),
        ("manifest.json", '{"format": 1, "corector": {}}', "corector"),
        ("large.safetensors", "cut short", "cannot load"),
        ("vocab.json", "[", "vocab.json"),
    ],
)
def test_a_damaged_folder_is_named(exported, tmp_path, file, content, message):
    folder = shutil.copytree(exported, tmp_path / "model")
    (folder / file).write_text(content)
    with pytest.raises(KanwuError, match=message):
        Checker(model=folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(KanwuError, match="no model at"):
        Checker(model=tmp_path / "none")


def save(bert, folder):
    bert.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(TOKENS), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "BertTokenizer"}))
    return folder


def ids_of(text, tokens=TOKENS):
    return torch.tensor([[tokens.index(token) for token in ["[CLS]", *text, "[SEP]"]]])


@pytest.fixture(scope="module")
def corrector():
    """A BERT that has learnt one correction."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    bert = BertForMaskedLM(BertConfig(vocab_size=len(TOKENS), num_hidden_layers=2, **sizes)).eval()
    inputs = torch.cat([ids_of("今天天汽很好。"), ids_of("今天天气很好。")])
    optimiser = torch.optim.Adam(bert.parameters(), 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        bert(inputs, labels=inputs[[1, 1]]).loss.backward()
        optimiser.step()
    return bert


def test_a_bert_reads_as_the_same_network(corrector, tmp_path):
    tagger, tokens = read_bert(str(save(corrector, tmp_path)))
    states = tagger(ids_of("很好。今天", tokens), torch.tensor([0]))
    ours = tagger.char(states, tagger.token.weight)[:, [tokens.index(token) for token in TOKENS]]
    assert torch.allclose(ours, corrector(ids_of("很好。今天")).logits[0], atol=1e-4)


def test_a_bert_corrector_is_converted_once(corrector, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "user_cache_path", lambda name: tmp_path / "cache")
    folder = save(corrector, tmp_path / "bert")
    assert Checker(model=folder).fix(" 今天天汽很好。") == " 今天天气很好。"
    monkeypatch.delattr(loading, "subprocess")
    assert Checker(model=folder).check("今天天气很好。") == []


def test_an_encoder_without_a_head_is_no_corrector(corrector, tmp_path):
    with pytest.raises(KanwuError, match="lacks cls"):
        read_bert(str(save(BertModel(corrector.config), tmp_path)), need_head=True)
