"""What other languages add to the English words that decide whether a stop ends a sentence."""

import re
from functools import cache
from typing import NamedTuple

from . import words


class Words(NamedTuple):
    """As the lists of these names in `words`."""

    opening: frozenset[str]
    never_last: frozenset[str]
    before_labels: frozenset[str]
    abbreviations: frozenset[str]


_LISTED = {
    "de": (
        """aber allerdings als am auch auf außerdem bei da dabei daher damit danach dann das dazu
        der deshalb die dies diese dieser dieses doch dort du ein eine er es hier ich im in jedoch
        man mit nach nun schließlich seine seit sie so um vor während wenn wir zudem""",
        """bspw bzgl bzw ca dipl dr ehem einschl evtl exkl fa fr frl geb gegr gem gest ggf hl hr
        inkl insb ing prof rer sog vgl z.b zzgl""",
        "abb abs anm art aufl bd kap nr tab ziff",
        """allg alt amerik bes bhf dt entspr ev franz frz griech hist hrsg ital jh jhd jhdt kath lat
        max med min mind mio mrd mwst nat phil russ span städt std tel tsd urspr usf usw versch
        zus""",
    ),
    "es": (
        """además ahora al aquí así cuando después el ella ellos en entonces esa ese eso esta estas
        este esto estos hay la las los luego no para pero por se si sin son su también un una él""",
        """av avda cf dna dr dra dña ej excma excmo gral ing lcda lcdo lic mtra mtro pdta pdte prof
        profa sr sra sras sres srta sta sto""",
        "art cap fig núm pág págs vol",
        "admón aprox cía dpto máx mín tel ud uds uu",
    ),
    "fr": (
        """ainsi alors après au ce cela ces cet cette cependant dans donc elle elles en enfin
        ensuite il ils je la le les mais nous on par pour puis quand si son sur un une vous""",
        "av bd c.-à-d cf dr mgr mlle mlles mm mme mmes pr st ste",
        "art chap fig tab vol",
        "apr coll dir env ex hab janv févr juil sept trad tél éd",
    ),
    "it": (
        """anche allora ci con dopo egli era gli il inoltre invece la le lo ma nel nella noi non per
        poi quando questa queste questi questo se si sono tuttavia un una è""",
        "arch avv cfr dott dr egr es gen geom ing mons on prof rag sig sigg spett",
        "art cap fig pag pagg tab vol",
        "ca d.lgs ecc sec tel",
    ),
    "pt": (
        """agora além ao as assim depois ela elas ele eles em então essa esse esta este há isso isto
        mas na no não o os para por porém quando se são também um uma é""",
        "av cf dep dr dra eng exma exmo gov pe prof profa sen sr sra srs srta sta sto",
        "art cap fig pág págs vol",
        "aprox apto cia ex exa ltda séc tel",
    ),
}

SHORTENED = {
    "de": re.compile(r"(?:[sS]tr|[bcdfgkmnpstvwz]l)\Z"),  # Hauptstr., engl.
    "es": re.compile(r"\A([A-Z])\1\Z|[ªº]\Z"),  # FF. AA.
    "pt": re.compile(r"[a-z][ªº]\Z"),  # Profª.
}
"""How abbreviations that no list holds show themselves."""


@cache
def words_in(lang: str) -> Words:
    opening, never_last, labels, others = (own.split() for own in _LISTED.get(lang, ("",) * 4))
    return Words(
        words.OPENING.union(opening),
        words.NEVER_LAST if lang == "en" else frozenset(never_last),
        words.BEFORE_LABELS.union(labels),
        words.ABBREVIATIONS.union(others),
    )
