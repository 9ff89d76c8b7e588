import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

WORDS = """We They I You walk walked play played work worked talk talked look looked in near with
the a park school garden shop house friends It was is yesterday today Then Fix : . , us"""
T5 = {"d_model": 32, "d_kv": 12, "num_heads": 4, "d_ff": 48, "num_layers": 2}
T5 |= {"num_decoder_layers": 1, "decoder_start_token_id": 0}
BART = {"d_model": 32, "max_position_embeddings": 64, "scale_embedding": True}
BART |= {"encoder_layers": 1, "encoder_attention_heads": 4, "encoder_ffn_dim": 48}
BART |= {"decoder_layers": 2, "decoder_attention_heads": 2, "decoder_ffn_dim": 40}
BART |= {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 3, "decoder_start_token_id": 1}
CONFIGS = {
    "t5": ("t5", T5),
    "flan": ("t5", T5 | {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}),
    "mt5": ("mt5", T5),
    "bart": ("bart", BART),
}


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    """Saves a tiny random model as transformers does, with a tokeniser of whole words."""

    def save(name, **changes):
        kind, settings = CONFIGS[name]
        tokens = ["<pad>", "</s>", "<unk>", "<s>", *WORDS.split()]
        words = Tokenizer(models.WordLevel({t: i for i, t in enumerate(tokens)}, "<unk>"))
        words.pre_tokenizer, words.decoder = pre_tokenizers.Whitespace(), decoders.WordPiece()
        words.post_processor = processors.TemplateProcessing(
            "<s> $A </s>" if kind == "bart" else "$A </s>", special_tokens=[("</s>", 1), ("<s>", 3)]
        )
        specials = dict(
            zip(("pad_token", "eos_token", "unk_token", "bos_token"), tokens, strict=False)
        )
        folder = tmp_path_factory.mktemp(name)
        transformers.PreTrainedTokenizerFast(tokenizer_object=words, **specials).save_pretrained(
            folder
        )
        torch.manual_seed(0)
        settings = settings | {"vocab_size": len(tokens)} | changes
        config = transformers.AutoConfig.for_model(kind, **settings)
        model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
        for weight in model.state_dict().values():
            weight += 0.05 * torch.randn_like(weight)  # or norms and biases would all be alike
        model.save_pretrained(folder)
        return folder, model

    return save
