"""What stays in place in English does so in the other languages that `base` reads."""

import pytest
import spacy
from helpers import reversed_text

from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.languages import other_language

PROSE = ["text", "markdown"]
TWO = "{} ist hier. {} ist fort."


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    ("lang", "opening"),
    [
        ("fr", "Remarque : "),
        ("fr", "Remarque\u00a0: "),
        ("fr", "**Remarque** : "),
        ("fr", "Étape 1 : "),
        ("de", "Übung: "),
        ("de", "Hinweis – "),
        ("de", "Abbildung 1. "),
        ("es", "Figura 1. "),
        ("de", "Sehr geehrte Frau Dr. Weber,\n\nvielen Dank für den Brief. "),
        ("de", "Hallo Anna,\nich schreibe dir heute. "),
        ("it", "Gentile dott. Rossi,\n\nla ringrazio per la lettera. "),
        ("fr", "Chère Madame,\n"),
        ("fr", "Madame, Monsieur,\n"),
        ("en", "Dear Ann, Bob,\n"),
        ("en", "Dear Ann,\nwe walked home. "),
        ("en", "Dear reader, Paris, London,\nand Rome are far. "),
        ("en", "Hi Ann, Bob, and Cy,\n"),
        ("de", "Sehr geehrte Frau Weber, sehr geehrter Herr Roth,\n\nvielen Dank dafür. "),
    ],
)
def test_a_label_or_greeting_keeps_its_place(lang, opening, kind):
    text = opening + TWO
    assert reversed_text(text.format("Anna", "Paul"), lang, kind) == (
        opening + "Paul ist fort. Anna ist hier."
    )


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize("rest", ["we walked home.", "Paul walked home."])
def test_the_start_of_a_sentence_is_not_one_more_name_in_a_greeting(rest, kind):
    sentence = f"Hi Tom, On Monday,\n{rest}"
    assert sentence in reversed_text(f"{sentence} It was late. We slept.", "en", kind)


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("pt", "— Por quê? — perguntou Rui. — Ainda há tempo."),
        ("pt", "— Vamos — disse Rui. Ele saiu de casa."),
        ("es", "—¿Por qué? Aún hay tiempo."),
        ("fr", "— Tu viens avec nous ?\n\nMarie entra dans la chambre."),
        ("en", "(a) We walked home.\n\nIt was closed."),
        ("de", "Sie brauchen:\n\n- einen Pass,\n- zwei Fotos und\n- das Formular."),
        ("es", "«Vete de aquí. Es tarde.\n\n»No vuelvas. Nadie espera.»"),
        ("en", '"Go away now. It is late.\n\nNobody waits. Never come back."'),
    ],
)
def test_speech_and_clauses_keep_their_marks(lang, text, kind):
    assert reversed_text(text, lang, kind) == text


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        (
            "de",
            "Der Rat tagte. |Er beschloss, dass das Bad vom\n3. Mai an offen ist. "
            "|Die Sauna ist aber erst ab\n4. Juni zu.",
        ),
        (
            "en",
            "We ran it twice, and the times are all in Table\n3. "
            "|The sizes that we measured are also in Table\n4. |Both are small.",
        ),
    ],
)
@pytest.mark.parametrize("kind", PROSE)
def test_numbers_that_a_wrap_puts_first_are_no_list(lang, text, kind):
    leaves = read(text.replace("|", ""), lang, kind)
    assert [leaf.text for leaf in leaves] == [own.strip() for own in text.split("|")]
    assert not any(leaf.item for leaf in leaves)


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        (r"Er rief \glqq Geh. Es ist spät\grqq{} dazu.", "Er rief „ Geh. Es ist spät“ dazu."),
        (r"Il dit \og Viens. Reste\fg{} encore.", "Il dit « Viens. Reste» encore."),
        ("Il dit <<Viens. Reste>> encore.", "Il dit «Viens. Reste» encore."),
        (r"Er rief \enquote{Geh. Es ist spät} dazu.", "Er rief “Geh. Es ist spät” dazu."),
        (r"Die Stra\ss e und das c\oe ur.", "Die Straße und das cœur."),
    ],
)
def test_babel_is_read_as_it_prints(source, seen):
    assert [leaf.text for leaf in read(f"{source} Gut so.", "de", "latex")] == [seen, "Gut so."]


def test_a_neighbouring_language_is_told_apart():
    text = [
        "A cidade de Lisboa fica ao lado do rio, que se abre para o mar.",
        "Por isso não há dia sem barcos, como os que vão para as ilhas.",
    ]
    found = [
        other_language(text, lang, spacy.blank(lang).Defaults.stop_words) for lang in ("es", "pt")
    ]
    assert found == ["pt", None]
