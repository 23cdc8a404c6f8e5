"""Where text is cut in the other languages that `base` reads. | marks a sentence's start."""

import pytest

from spacy_sentorder.segment.formats import read

TEXTS = {
    "de": [
        "Dr. Roth kam am 3. Mai, z. B. mit Prof. Weber bzw. Fr. Schulz. |Er ging.",
        "Es kostet ca. 5 Mio. Euro gem. § 162 AO, vgl. Abb. 3 dazu. |Der hl. Georg hilft.",
        "Es ist das größte Haus im Ort. |Es misst 90 cm. |Dieser Teil ist alt.",
        "Er sagte »Nein. Nie« zu ihr. |Sie rief „Komm. Bleib“ und ging.",
        "Sie rief: „Komm her!“ |Er kam. |Sie sagte: ‚Gut.‘ |Er fragte: »Wozu?« |Sie schwieg.",
    ],
    "fr": [
        "M. Dupont et Mme. Martin sont venus, cf. Roux. |Pourquoi ? |À demain !",
        "Il mesure 43 cm. |La queue est longue. |Il a dit « Viens. Reste » et rien de plus.",
        "Il a dit : « Viens ici. » |Elle est venue. |« Pourquoi\u00a0?\u00a0» |Il se tait.",
    ],
    "es": ["El Sr. García y la Dra. López viven en EE. UU. desde 1990. |¿Por qué? |¡No lo sé!"],
    "pt": [
        "O Sr. Silva mora na Av. Paulista, pág. 5 do guia. |É verdade.",
        "Data do século XII. |Lisboa cresceu sob Afonso V. |O rei morreu.",
    ],
    "it": ["Il dott. Bianchi e l'avv. Neri sono a pag. 5 del libro. |Ha pere, ecc. |Sono buone."],
}


@pytest.mark.parametrize(("lang", "marked"), [(k, text) for k in TEXTS for text in TEXTS[k]])
def test_cuts(lang, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [leaf.text for leaf in read(" ".join(expected), lang)] == expected
