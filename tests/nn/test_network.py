from pathlib import Path

import pytest
import spacy
import torch
from helpers import counted_texts, network_of, same_scores, save_encoder
from safetensors.torch import save

from spacy_sentorder import load
from spacy_sentorder.nn import checkpoint, heads
from spacy_sentorder.nn.network import Settings


@pytest.mark.parametrize("model_type", ["albert", "bart", "bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("training", [False, True])
def test_the_encoder_agrees_with_transformers(model_type, training, tmp_path):
    theirs = save_encoder(tmp_path, model_type)
    ours = checkpoint.new_network(Settings(str(tmp_path), None, 0, 4, 32, 10, 16)).encoder
    lengths = [9, 4, 30]
    pieces, segments = torch.randint(2, 20, (43,)), torch.randint(2, (43,))
    expected = [
        theirs.encoder(input_ids=p[None]).last_hidden_state[0]
        if model_type == "bart"
        else theirs(input_ids=p[None], token_type_ids=s[None]).last_hidden_state[0]
        for p, s in zip(pieces.split(lengths), segments.split(lengths), strict=True)
    ]
    with torch.set_grad_enabled(training):
        x = ours.embed(pieces, segments, torch.cat([torch.arange(n) for n in lengths]))
        found = ours(x, lengths, range(2), torch.float32)
    torch.testing.assert_close(found, torch.cat(expected), atol=1e-4, rtol=1e-4)


def test_merged_adapters_agree_with_separate_ones(tiny, monkeypatch):
    monkeypatch.setattr("spacy_sentorder.nn.network.compute_dtype", lambda device: torch.float32)
    network = checkpoint.loads(checkpoint.locate(tiny).read_bytes())
    for parameter in network.trained_parameters().values():
        torch.nn.init.normal_(parameter, std=0.1)
    texts = counted_texts(3)
    for merged, separate in zip(network.predict(texts), network(texts), strict=True):
        assert same_scores(merged[:6], [tensor.detach() for tensor in separate])


@pytest.mark.parametrize("merge_after", [0, 1])
def test_merging_halves_the_pieces_above_and_survives_saving(encoder, merge_after, monkeypatch):
    settings = Settings(str(encoder), None, 0, 0, 32, 10, 16, merge_after=merge_after)
    network = checkpoint.loads(checkpoint.dumps(checkpoint.new_network(settings), whole=True))
    calls, forward = [], network.encoder.forward

    def spy(x, *rest):
        calls.append((x, *rest[:2], forward(x, *rest)))
        return calls[-1][-1]

    monkeypatch.setattr(network.encoder, "forward", spy)
    network.predict([["cats ran", "dogs slept well"]])  # 4 and 5 pieces
    (_, whole, lower, below), (merged, halved, upper, _) = calls
    assert (whole, halved, [*lower, *upper], len(lower)) == ([9], [6], [0, 1], merge_after)
    groups = [[0], [1, 2], [3], [4], [5, 6], [7, 8]]
    torch.testing.assert_close(merged, torch.stack([below[group].mean(0) for group in groups]))


def test_merging_above_the_top_layer_is_refused(encoder):
    with pytest.raises(ValueError, match="merge_after must be null or from 0 to 1"):
        checkpoint.new_network(Settings(str(encoder), None, 0, 0, 32, 10, 16, merge_after=2))


def test_scoring_pairs_in_chunks_changes_nothing(nlp, monkeypatch):
    text = [sum(counted_texts(5), [])]
    whole = network_of(nlp).predict(text)[0]
    monkeypatch.setattr(heads, "PAIR_BUDGET", 50)
    assert same_scores(network_of(nlp).predict(text)[0], whole)


def test_windows_hold_every_sentence_and_fit_the_encoder(nlp):
    reader = network_of(nlp).tokenizer
    sentences = sum(counted_texts(9), ["cats " * 99 + "dogs"])
    windows = reader.windows(sentences)
    assert sum(windows, []) == [reader.pieces(sentence) for sentence in sentences]
    assert max(sum(map(len, window)) for window in windows) <= 64
    assert windows[0][0][-2:] == reader.pieces("dogs")[-2:]


def test_special_tokens_in_a_text_are_only_text(nlp):
    cls, *inner, sep = network_of(nlp).tokenizer.pieces("cats [SEP] [CLS] dogs")
    assert not {cls, sep} & set(inner)


def test_a_damaged_or_foreign_checkpoint_is_named(tiny, tmp_path):
    whole = Path(tiny, checkpoint.FILENAME).read_bytes()
    for data in (whole[:-100], b"", b"PK\x03\x04", save({"weight": torch.ones(2)})):
        (tmp_path / checkpoint.FILENAME).write_bytes(data)
        with pytest.raises(ValueError, match="not a spacy-sentorder checkpoint"):
            load(tmp_path)
    (tmp_path / checkpoint.FILENAME).write_bytes(whole.replace(b'"format": 4', b'"format": 9'))
    with pytest.raises(ValueError, match="format 9. Upgrade"):
        load(tmp_path)


def test_an_unknown_model_lists_the_choices(tmp_path):
    with pytest.raises(FileNotFoundError, match="'base'"):
        load("bass")
    with pytest.raises(FileNotFoundError, match="has no checkpoint.safetensors"):
        load(tmp_path)


def test_a_failed_download_says_what_to_do(monkeypatch):
    def fail(*args, **kwargs):
        raise ConnectionError("Try again") from OSError(28, "No space left on device")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    nlp = spacy.blank("en")
    nlp.add_pipe("sentence_orderer", config={"model": {"name": "owner/model"}})  # no download yet
    with pytest.raises(OSError, match="No space left.*Check the name, the connection.*nlp.to_disk"):
        nlp("It rained. We left.")


def test_dropout_is_saved_and_acts_only_in_training(encoder):
    made = checkpoint.new_network(Settings(str(encoder), None, 0, 0, 32, 10, 16, dropout=0.5))
    network, texts = checkpoint.loads(checkpoint.dumps(made, whole=True)), counted_texts(1)
    first, second = (network.train()(texts)[0][0] for _ in range(2))
    assert not torch.allclose(first, second)
    assert same_scores(*(network.predict(texts)[0] for _ in range(2)))
