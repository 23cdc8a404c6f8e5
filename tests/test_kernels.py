import pytest
import torch
from helpers import counted_texts, network_of
from torch.nn import functional as F

from spacy_sentorder.nn.attention import Windows
from spacy_sentorder.nn.kernels import prepare, uses_int8


@pytest.mark.parametrize("width", [32, 768])
@pytest.mark.parametrize("after_gelu", [False, True])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@torch.no_grad()
def test_a_kernel_is_close_to_the_exact_product_in_any_batch(width, after_gelu, dtype):
    torch.manual_seed(0)
    weight, bias = torch.randn(width, width) / width**0.5, torch.randn(width) / 100
    x = torch.randn(32, width) * torch.logspace(-1, 2, 32)[:, None]
    x[0] = 0
    in_int8 = uses_int8(width, x.device)
    x = (F.gelu(x) if after_gelu else x).to(torch.float32 if in_int8 else dtype)
    kernel = prepare(weight.clone(), bias.to(dtype), in_int8, after_gelu)
    exact, found = F.linear(x.float(), weight, bias), kernel(x.clone()).float()
    assert ((found - exact).norm(dim=1) < 0.05 * exact.norm(dim=1)).all()
    torch.testing.assert_close(kernel(x[16:]).float(), found[16:], rtol=1e-2, atol=1e-3)


@pytest.mark.parametrize("query, key", [(0, 0), (8, 8), (8, -8)], ids=["usual", "high", "low"])
@torch.no_grad()
def test_attention_is_exact_wherever_its_logits_lie(query, key):
    torch.manual_seed(0)
    lengths = [5, 23, 16]
    windows = Windows(lengths, 2, torch.device("cpu"))
    qkv = torch.randn(44 + windows.filler, 3, 2, 16) + torch.tensor([query, key, 0])[:, None, None]
    expected = [
        F.scaled_dot_product_attention(*own.permute(1, 2, 0, 3)).transpose(0, 1).flatten(1)
        for own in qkv[:44].split(lengths)
    ]
    found = windows.attend(qkv.flatten(1), torch.float32)
    torch.testing.assert_close(found[:44], torch.cat(expected), atol=1e-3, rtol=1e-3)


def test_a_window_is_encoded_alike_beside_any_other(nlp):
    texts = counted_texts(20)
    for text, together in zip(texts, network_of(nlp).predict(texts), strict=True):
        [alone] = network_of(nlp).predict([text])
        assert together.precedence == pytest.approx(alone.precedence, abs=1e-4)
