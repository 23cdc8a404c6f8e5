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
        "Es kam zum 100. Geburtstag heraus. |Es liegt an der Bundesstraße 321. |Dort endet es.",
        "Die Fa. Weber in der Hauptstr. 5 nennt z. B. Die Zeit und die engl. Presse. |Gut so.",
        'Er rief „Geh. Es ist spät" und ‚Nein. Nie‘ und ›Ja. Doch‹ und " So. Nun " dazu.',
    ],
    "fr": [
        "M. Dupont et Mme. Martin sont venus, cf. Roux. |Pourquoi ? |À demain !",
        "Il mesure 43 cm. |La queue est longue. |Il a dit « Viens. Reste » et rien de plus.",
        "Il a dit : « Viens ici. » |Elle est venue. |« Pourquoi\u00a0?\u00a0» |Il se tait.",
        "M. Le Gall et J.-M. Le Clézio sont là. |Ils parlent.",
    ],
    "es": [
        "El Sr. García y la Dra. López viven en EE. UU. desde 1990. |¿Por qué? |¡No lo sé!",
        "Las FF. AA. llaman a la Lcda. Ruiz y a J. L. La Torre. |Es tarde.",
    ],
    "pt": [
        "O Sr. Silva mora na Av. Paulista, pág. 5 do guia. |É verdade.",
        "Data do século XII. |Lisboa cresceu sob Afonso V. |O rei morreu.",
        "A Profª. Ana e o Dep. Silva moram no apto. 12 ali. |É verdade.",
    ],
    "it": [
        "Il dott. Bianchi e l'avv. Neri sono a pag. 5 del libro. |Ha pere, ecc. |Sono buone.",
        "Parla l'on. La Russa. |Poi tace.",
    ],
}


@pytest.mark.parametrize(("lang", "marked"), [(k, text) for k in TEXTS for text in TEXTS[k]])
def test_cuts(lang, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [leaf.text for leaf in read(" ".join(expected), lang)] == expected
