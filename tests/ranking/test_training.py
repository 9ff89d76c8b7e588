import json
from random import Random

import pytest
import torch
from torch import nn
from transformers import BertConfig, BertModel, ElectraConfig, ElectraModel

from kanwu import Checker, rank
from kanwu.cli import run
from kanwu.scoring.candidates import read_listings, sentence_scores
from kanwu.train.loop import Objective, perturbed, train
from kanwu.train.ranking.network import read_encoder
from kanwu.train.ranking.objective import list_loss
from kanwu.train.ranking.settings import RankerStage

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"我们他明今天去公园圆散步跑，。"]
SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
SIZES |= {"num_hidden_layers": 1, "vocab_size": len(TOKENS)}

RECIPE = """
[defaults]
lists = ["lists"]
steps = 120
batch_tokens = 200
learning_rate = 5e-3
precision = "float32"
scorings = 1

[[stage]]
name = "lists"
kind = "n-best"
pairs = ["pairs.tsv"]
right = 1.0

[[stage]]
name = "network"
kind = "ranker"
start = "electra"
size = 4
fgm = 0.1
ema = 0.9
loss = "centred"
dev = ["lists"]

[[stage]]
name = "right"
kind = "ranker"
start = "electra"
task = "right"

[[stage]]
name = "trees"
kind = "ranker-trees"
rounds = 60

[[stage]]
name = "all"
kind = "fusion"
estimators = ["network", "trees"]
right = ["right"]
"""


def saved(model, folder):
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(TOKENS), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "BertTokenizer"}))
    return str(folder)


def electra():
    return ElectraModel(ElectraConfig(embedding_size=16, **SIZES))


@pytest.mark.parametrize("make", [electra, lambda: BertModel(BertConfig(**SIZES))])
def test_a_hub_encoder_gives_its_own_states(make, tmp_path):
    model = make().eval()
    network, tokens = read_encoder(saved(model, tmp_path))
    text, sides = ["[CLS]", *"去公圆", "[SEP]", *"去公园"], torch.tensor([[0] * 5 + [1] * 3])
    ours, its = (torch.tensor([list(map(each.index, text))]) for each in (tokens, TOKENS))
    states = model(its, token_type_ids=sides).last_hidden_state[0]
    logits = network(ours, torch.arange(8)[None], sides)
    assert torch.allclose(logits[:, 1:], network.word(states), atol=1e-4)


@pytest.mark.parametrize("name", ["squared", "best", "listwise", "centred"])
def test_each_loss_learns_to_pick_and_two_learn_the_scores(name):
    labels, logits = torch.tensor([[0.2, 0.7, 0.4]]), torch.zeros(1, 3, requires_grad=True)
    optimiser = torch.optim.Adam([logits], 0.1)
    for _ in range(150):
        optimiser.zero_grad()
        list_loss(name, logits, labels).backward()
        optimiser.step()
    assert logits.argmax() == 1
    assert torch.allclose(logits.sigmoid(), labels, atol=0.01) == (name in ("squared", "centred"))


def test_fgm_steps_along_the_gradient_and_back():
    table = nn.Parameter(torch.ones(2))
    table.grad = torch.tensor([3.0, 4.0])
    with perturbed([table], 0.5):
        assert table.tolist() == pytest.approx([1.3, 1.4])
    assert table.tolist() == [1, 1]


class Sliding(Objective):
    def __init__(self):
        super().__init__()
        self.weight, self.seen = nn.Parameter(torch.zeros(1)), []

    def forward(self, batch, progress):
        self.seen.append(self.weight.item())
        return self.weight.sum()

    def score(self):
        return {}


def test_ema_ends_on_the_average_and_leaves_the_training_alone():
    plain, averaged = Sliding(), Sliding()
    for objective, ema in ((plain, 0), (averaged, 0.5)):
        stage = RankerStage(name="a", steps=3, learning_rate=0.1, ema=ema, scorings=3)
        train(objective, lambda random, tokens: 0, stage)
    assert averaged.seen == plain.seen
    first, second, third = *plain.seen[1:], plain.weight.item()
    assert averaged.weight.item() == pytest.approx((first + 2 * second + 4 * third) / 7)


def test_a_recipe_makes_lists_estimators_and_their_fusion(tmp_path):
    torch.manual_seed(0)
    saved(electra(), tmp_path / "electra")
    random = Random(0)
    parts = ["我", "我们", "他们"], ["明天", "今天"], ["去公园"], ["散步。", "跑步。"]
    rights = ["".join(map(random.choice, parts)) for _ in range(20)]
    pairs = "".join(f"{each.replace('园', '圆')}\t{each}\n" for each in rights)
    (tmp_path / "pairs.tsv").write_text(pairs, "utf-8")
    (recipe := tmp_path / "mine.toml").write_text(RECIPE, "utf-8")
    assert run(["train", str(recipe), "--data", str(tmp_path), "--output", str(tmp_path)]) == 0

    listings = read_listings(*tmp_path.glob(".stages/lists-*/lists.jsonl"))
    assert len(listings) == 40
    for each in listings:
        true = sentence_scores(each.source, each.targets, each.texts)
        assert each.truths() == pytest.approx(true, abs=1e-4)

    wrong, right, model = "他明天去公圆散步。", "他明天去公园散步。", tmp_path / "mine"
    assert rank(wrong, ["他明天公圆散步。", right], model=model)[0].text == right
    assert rank(right, [wrong], model=model)[0].text == right
    assert [edit.replacement for edit in Checker(model=model).check(wrong)] == ["园"]
