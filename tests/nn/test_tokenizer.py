"""CI runs this on the newest tokenizers too, so it needs neither transformers nor a fixture."""

import json
import pickle
from pathlib import Path

from spacy_sentorder.nn.tokenizer import PieceTokenizer
from spacy_sentorder.segment.normalization import Passage

SAVED = Path(__file__).parents[1] / "fixtures/format-1/encoder/tokenizer.json"


def test_the_files_padding_truncation_and_special_pieces_have_no_effect():
    saved = json.loads(SAVED.read_bytes())
    saved["truncation"] = {"max_length": 3, "strategy": "LongestFirst", "stride": 0}
    saved["padding"] = {"strategy": {"Fixed": 20}, "direction": "Right", "pad_to_multiple_of": None}
    saved["padding"] |= {"pad_id": 1, "pad_type_id": 0, "pad_token": "[PAD]"}
    vocabulary = saved["model"]["vocab"]
    words = [vocabulary[word] for word in ("cats", "[UNK]", "[UNK]", "[UNK]", "ran", ".")]
    opening, closing = vocabulary["[CLS]"], vocabulary["[SEP]"]
    alone, running = (PieceTokenizer(json.dumps(saved), 16, 64, own) for own in (False, True))
    assert alone.pieces("Cats [SEP] ran.") == [opening, *words, closing]
    assert (running.pieces("Cats [SEP] ran."), running.frame) == (words, [opening, closing])


def test_a_copy_for_another_process_reads_alike():
    for running_text in (False, True):
        tokenizer = PieceTokenizer(SAVED.read_text("utf-8"), 8, 20, running_text)
        copy, sentences = pickle.loads(pickle.dumps(tokenizer)), ["Cats [SEP] ran.", "a " * 30] * 3
        assert (copy.frame, copy.windows(sentences)) == (
            tokenizer.frame,
            tokenizer.windows(sentences),
        )


def test_more_is_read_of_a_passage_than_of_a_sentence():
    tokenizer, text = PieceTokenizer(SAVED.read_text("utf-8"), 8, 512, False), "cats ran " * 20
    assert [len(tokenizer.pieces(own)) for own in (text, Passage(text))] == [8, 16]
