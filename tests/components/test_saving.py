"""A saved pipeline holds each set of weights once."""

import shutil

import pytest
import spacy
from helpers import COMPONENTS, network_of, same_scores
from spacy.training import Example

from spacy_sentorder.nn.store import FOLDER

TEXT = "Third cats ran. First dogs slept well. Second cats slept here."


def same(first, second, name):
    sets = [TEXT.split(". ")]
    return same_scores(*(network_of(nlp, name).predict(sets)[0] for nlp in (first, second)))


def test_components_share_what_is_equal_and_old_weights_go(make_nlp, tmp_path):
    nlp = make_nlp()
    # Both alike; then one trained, over the same frozen encoder; then trained further.
    for files in (2, 3, 3):
        nlp.to_disk(tmp_path)
        weights = list((tmp_path / FOLDER).iterdir())
        assert len(weights) == files
        assert all(b"encoder." not in (tmp_path / n / "model").read_bytes() for n in COMPONENTS)
        assert sum(b"encoder.pieces" in path.read_bytes() for path in weights) == 1
        loaded = spacy.load(tmp_path)
        assert all(same(nlp, loaded, name) for name in COMPONENTS)
        example = Example(nlp.make_doc(TEXT), nlp.make_doc(TEXT))
        nlp.update([example], exclude=[COMPONENTS[1]])


@pytest.mark.parametrize(("kept", "dropped"), [COMPONENTS, COMPONENTS[::-1]])
def test_each_component_stands_without_the_other(nlp, tmp_path, kept, dropped):
    nlp.to_disk(tmp_path / "both")
    shutil.rmtree(tmp_path / "both" / dropped)
    assert same(nlp, spacy.load(tmp_path / "both", exclude=[dropped]), kept)


def test_a_component_saved_alone_holds_its_weights(nlp, tmp_path):
    nlp.get_pipe(COMPONENTS[0]).to_disk(tmp_path / "alone")
    assert [path.name for path in tmp_path.iterdir()] == ["alone"]
    other = spacy.blank("en")
    other.add_pipe(COMPONENTS[0]).from_disk(tmp_path / "alone")
    assert same(nlp, other, COMPONENTS[0])


def test_lost_or_damaged_weights_are_named(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    path = next((tmp_path / FOLDER).iterdir())
    path.write_bytes(path.read_bytes()[:-4] + b"1234")
    with pytest.raises(ValueError, match=f"{path.name} is damaged"):
        spacy.load(tmp_path)
    path.unlink()
    with pytest.raises(FileNotFoundError, match="whole folder"):
        spacy.load(tmp_path)


def test_a_model_can_be_given_by_its_name_alone(nlp, tiny, tmp_path):
    short = spacy.blank("en")
    for name in COMPONENTS:
        short.add_pipe(name, config={"model": tiny})
    short.to_disk(tmp_path)
    text = "It was closed. We walked to the shop. So we went home."
    for own in (short, spacy.load(tmp_path)):
        assert own(text)._.precedence == pytest.approx(nlp(text)._.precedence, abs=1e-3)
        assert own(text)._.ppd == pytest.approx(nlp(text)._.ppd, abs=1e-3)
