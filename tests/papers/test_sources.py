import torch
from helpers import save_encoder
from transformers import AutoModel, PreTrainedTokenizerFast

from spacy_sentorder.papers.sources import HubEncoder


def test_albert_gives_the_vectors_of_its_own_gelu(tmp_path):
    save_encoder(tmp_path, "albert")
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(tmp_path / "tokenizer.json"), pad_token="[PAD]"
    )
    tokenizer.save_pretrained(tmp_path)
    plain = AutoModel.from_pretrained(tmp_path)
    assert plain.config.hidden_act == "gelu_new"
    encoder = HubEncoder(str(tmp_path))
    assert encoder.model.config.hidden_act == "gelu_pytorch_tanh"
    expected = plain(**tokenizer(["cats ran here ."], return_tensors="pt")).pooler_output
    torch.testing.assert_close(encoder(["cats ran here ."], 64), expected)
