import os
import subprocess
import sys
from functools import cache
from types import SimpleNamespace

import pytest
import torch
from helpers import counted_texts, network_of
from torch.nn import functional as F

from spacy_sentorder.nn import kernels
from spacy_sentorder.nn.attention import Windows
from spacy_sentorder.nn.kernels import in_float, in_int8, uses_int8

needs_int8 = pytest.mark.skipif(not uses_int8(768, torch.device("cpu")), reason="not an x86 CPU")


def layer():
    torch.manual_seed(0)
    return torch.randn(256, 256) / 16, torch.randn(256) / 100, torch.randn(32, 256)


def errors(found, exact):
    return (found.float() - exact).norm(dim=1) / exact.norm(dim=1)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_float_kernel_gives_the_product(dtype):
    weight, bias, x = layer()
    found = in_float(weight, bias.to(dtype))(x.to(dtype))
    assert errors(found, F.linear(x, weight, bias)).max() < 0.01


@pytest.mark.parametrize("rounded", [False, pytest.param(True, marks=needs_int8)])
@pytest.mark.parametrize("after_gelu", [False, True])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_kernel_is_close_to_the_product_in_any_batch(rounded, after_gelu, dtype):
    weight, bias, x = layer()
    x *= torch.logspace(-1, 2, 32)[:, None]
    x[0] = 0
    x = F.gelu(x) if after_gelu else x
    if rounded:
        kernel = in_int8(weight.clone(), bias.to(dtype), after_gelu, None)
    else:
        kernel, x = in_float(weight, bias.to(dtype)), x.to(dtype)
    found = kernel(x.clone())
    assert errors(found, F.linear(x.float(), weight, bias)).max() < 0.05
    torch.testing.assert_close(kernel(x[16:]), found[16:], rtol=1e-2, atol=1e-3)


@needs_int8
def test_a_feature_that_a_norm_blows_up_does_not_drown_the_others():
    weight, bias, x = layer()
    gains = torch.ones(256).index_fill(0, torch.tensor(7), -100)
    x, weight = x * gains, weight / gains
    blind, told = (in_int8(weight.clone(), bias, False, given)(x) for given in (None, gains))
    exact = F.linear(x, weight, bias)
    assert errors(told, exact).max() < 0.03 < errors(blind, exact).mean()


@needs_int8
def test_a_huge_weight_does_not_drown_its_row():
    weight, bias, x = layer()
    weight[3, 7], x[:, 7] = 20, 0
    found = in_int8(weight.clone(), bias, False, None)(x)
    assert errors(found.T, F.linear(x, weight, bias).T).max() < 0.03


@needs_int8
def test_no_sum_overflows_with_avx2_alone():
    script = """if True:
        import torch
        from spacy_sentorder.nn.kernels import in_int8
        torch.cpu.get_capabilities = lambda: {"avx2": True}
        kernel = in_int8(torch.ones(16, 256), torch.zeros(16), False, None)
        print(kernel(torch.ones(16, 256)).mean().item())
    """
    avx2 = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=avx2)
    assert float(printed) == pytest.approx(256, rel=0.01)


@pytest.mark.parametrize("query, key", [(0, 0), (8, 8), (8, -8)], ids=["usual", "high", "low"])
@pytest.mark.parametrize("logits", [1, 2**19], ids=["a head at a time", "all at once"])
@torch.no_grad()
def test_attention_is_exact_wherever_its_logits_lie(query, key, logits, monkeypatch):
    monkeypatch.setattr("spacy_sentorder.nn.attention._LOGITS", logits)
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


@torch.no_grad()
def test_far_logits_in_one_window_change_no_other():
    torch.manual_seed(0)
    windows, qkv = Windows([9, 23], 2, torch.device("cpu")), torch.randn(32, 96).bfloat16()
    before = windows.attend(qkv, torch.float32)
    qkv[9:] = 8
    after = windows.attend(qkv, torch.float32)
    assert torch.equal(after[:9], before[:9])
    assert after[9:] == pytest.approx(8, rel=0.01)


def test_a_window_is_encoded_alike_beside_any_other(nlp):
    texts = counted_texts(20)
    for text, together in zip(texts, network_of(nlp).predict(texts), strict=True):
        [alone] = network_of(nlp).predict([text])
        assert together.precedence == pytest.approx(alone.precedence, abs=1e-4)


@pytest.mark.parametrize("broken", [SimpleNamespace(), SimpleNamespace(qlinear_prepack=lambda: 0)])
def test_without_torchs_private_operators_plain_ones_serve(monkeypatch, broken):
    weight, bias, x = layer()
    monkeypatch.setattr(kernels, "_works", cache(kernels._works.__wrapped__))
    monkeypatch.setattr(torch.ops, "mkldnn", broken)
    monkeypatch.setattr(torch.ops, "onednn", broken)
    assert not uses_int8(768, torch.device("cpu"))
    torch.testing.assert_close(in_float(weight, bias)(x), F.linear(x, weight, bias))


def test_the_private_operators_are_used_where_they_exist():
    assert uses_int8(768, torch.device("cpu")) == kernels._has_onednn(torch.device("cpu"))


@needs_int8
@pytest.mark.parametrize("after_gelu", [False, True])
def test_int8_passes_a_gradient_back_and_keeps_its_input(after_gelu):
    weight, bias, x = layer()
    x = (F.gelu(x) if after_gelu else x).requires_grad_()
    given, above = x.detach().clone(), torch.randn(32, 256) * torch.logspace(-6, 0, 32)[:, None]
    found = kernels.with_gradient(weight, bias, after_gelu, None)(x)
    found.backward(above.clone())
    assert torch.equal(x, given)
    assert errors(found, F.linear(given, weight, bias)).max() < 0.03
    assert errors(x.grad, above @ weight).max() < 0.03
