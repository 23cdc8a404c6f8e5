"""The English words that decide whether a stop ends a sentence, or a line goes on."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


OPENING = _words(
    """
    a after again all also although an and another any are as at because before both but by can
    despite did do does during each even every finally first for from furthermore he hence her
    here his how however i if in instead is it its later let many meanwhile more moreover most my
    neither nevertheless next none note now on once one only other otherwise our please second see
    several she since so some still such that the their then there therefore these they this those
    though thus to today unfortunately unlike until was we were what when where whereas which
    while who why with without yet you your
    """
)
"""With a capital, these start a sentence far more often than a name."""

NEVER_LAST = _words(
    """
    adm assoc asst brig capt cf cmdr col cpl dr drs e.g eg excl fr gov hon i.e ie incl lt maj
    messrs mlle mme mr mrs ms mt mx pres prof pvt sen sgt supt viz vs w.r.t
    """
)
"""Abbreviations that need something after them."""

BEFORE_LABELS = _words(
    """
    alg algo app appx art ch chap cor def defn eq eqn eqns eqs ex fig figs lem no nos obs op para
    prop pt ref refs rem sec secs sect suppl tab tabs tbl thm vol vols
    """
)
"""Abbreviations in references such as "App. B". Some are words too, when in lower case."""

ABBREVIATIONS = _words(
    """
    abbr al approx appt avg ca cca corp dept doz ed eds esp est ext gal govt ibid inst intl lb lbs
    misc natl orig oz pop pp proc qt resp seq spp sq std tbsp tel temp trans transl tsp univ vol
    vols
    """
)
"""Those that sentencex lacks, and that may or may not end a sentence."""

SHORT_NAMES = _words(
    """
    Acad Amer Atty Ausf Bde Benj Biol Bro Cap Capts Cav Cdre Chas Chem Cir Coll Comm Const Coun Cty
    Dep Dir Div Dra Econ Elec Elem Eliz Eur Gens Geo Govs Hep Hist Jas Lic Lieut Man Mech Mem Mmes
    Mses Profs Pte Regt Revd Revs Robt Rte Saml Sci Secy Soc Sra Srta Sta Ste Sto Supp Supr Thos
    Treas Ven Vit Wash
    """
)
"""Abbreviations only when written so."""

WHOLE = _words("Act Add All ID IE May OK Ok art me ok")
"""These pass for abbreviations, but far more often they end a sentence."""

SHORT_MONTHS = _words("jan feb mar apr jun jul aug sep sept oct nov dec")

IN_CITATIONS = _words(
    """
    aff al amend and app art at cert ch cl cmt denied ed et ex no of para plc pp pt re rel rev
    sec seq subd supra the vol
    """
)
"""The only words in lower case that a citation has, outside its brackets."""

COMMANDS = _words(
    """
    Add Ask Call Check Choose Clear Click Close Contact Copy Create Delete Download Edit Enable
    Enter Expand Find Go Install Launch Log Meet Open Press Read Remove Restart Return Run Save See
    Select Set Sign Start Stop Tap Try Type Update Use Visit
    """
)
"""With one of these, "Open Preferences." is a sentence and no title."""

TOPICS = _words(
    """
    aim aims analysis background costs data design dividend fees findings law materials method
    methods model notice notices objective objectives outlook overview participants purpose
    results revenue scope setting setup summary taxes term terms title waiver warranty work
    """
)
"""Headings often end in these, or in a noun that its ending gives away."""

SUBJECTS = _words("he i it she so then they we you")
"""In text that is otherwise capitalised, only these start a sentence in lower case."""

SPEECH = _words(
    """
    added answered asked asks called cried demanded exclaimed muttered replied said says screamed
    shouted thought whispered wondered wrote yelled
    """
)

DANGLING = _words("a an and but its of or than the their whose")
"""No sentence or title ends in these."""

MINOR = _words("a an and as at but by for from in into of on or the to vs with")
"""A title leaves these in lower case."""
