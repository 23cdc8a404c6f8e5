"""Where running text is cut. In each text here, | marks a sentence's start."""

import pytest

from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.sentences import find_cuts

TEXTS = [
    "Its load is given by Eq. 4 in the appendix. |Tab. 2 and Alg. 1 give the rest. |We test it.",
    "See Thm. A.2 and App. B for the proof. |Cor. 3 and Conj. 5 follow. |Sec. IV ends it.",
    "Okafor et al. [2011] measured silt. |Lind et al. (2015) did too. |Both cite Ref. [4] on it.",
    "It holds approx. 3 kg of apples, incl. packaging. |It ships by 5 p.m. EST on weekdays.",
    "He teaches voc. ed. classes. |She is Assoc. Dean at Acme Mfg. Company in the U.S. Midwest.",
    "They moved to the U.S. |It was cold. |We sell pens, ink, etc. |Paper is extra.",
    "The thesis was late. |She holds a D.Phil.: it took six years.",
    "It was built in 1790.[1] |It is listed.[citation needed] |A trust owns it.[a] |Tours run.",
    "It fell.[2][3] |He said so.” [6] |Rome did not. |[7] shows why.",
    "The war ended in 1945.¹ |Peace came.²,³ |Trade resumed.† |Rights grew.4 |Prices fell.",
    "They were protected. 4 |Even so they left. |80 stayed.",
    "We moved to 's-Gravenhage. |It was small. |He called it 'cosy' then. |The boys' room was not.",
    "The reader is in System.IO and Node.JS. |Version 2.0.Final uses .NET too. |Close it.",
    '"Why?" Anna asked. |"Go home. Now!" he said. |We left (at last!) Friday. |Try Yahoo! Mail.',
    "It went on . . . and on. |I think... I do. |Well… |It ended. … |So did we.",
    "The temp. was 30. |Add 2 tbsp. Dijon mustard, 8 oz. to the pot and 2 hrs. at most. |Stir it.",
    "Yahoo! was founded then. |We read Who's Afraid? in class. |We left. |it rained.",
    "It is in Phys. Rev. Lett. in 1998. |See Proc. Natl. Acad. Sci. USA or Cal. Civ. Code too.",
    "The U.S. Second Circuit cites K. He et al. on it. |We agree.",
    "‘It’s late. The boys’ coats are wet. We must go,’ she said. |We went.",
    "**It was shut. We left.** |Use `git commit -m 'Fix it. Now'` here. |==Go. Go on.== |We did.",
    "We met Mr. Jones. |Anna left.",
    "Great! 🎉 |We won. |iPhones sold well.",
    "we walked to the shop. |prices were high. |so we left.",
    "The loss is in Fig. 4. |Recall is on p. 12. |Tests ran on Jan. 5. |Both rose.",
    "It fell. |Fig. 4. The loss over time. |We made two changes: 1. Masks were dropped.",
    "Click OK. |Select Add. |Enter the ID. |Warm it to 37°C. |Tom saw me. |It is May. |Go on.",
    "It is under art. 5 of the Act. |Keep it at 4°C. for a day.",
    "It was unlawful. Id. at 460. |The state appealed. See also id. at 12. |It lost. Ibid.",
    "It was void. See Roe v. Doe, 123 U.S. 456, 460 (1990). |Ohio paid. But see Doe, 12 F.3d at 4.",
    "It was void. Acme Co. v. Doe, 12 F. Supp. 2d 45 (D. Md. 1994) (per curiam). |Ohio paid.",
    "Ohio sued. 42 U.S.C. § 1983. |It lost. Fed. R. Civ. P. 12(b)(6). |It paid. Doe, supra, at 4.",
    "Ants walk. (Wilson, 1971). |Bees dance. (Frisch et al. 1967: 12) We saw it. (R. at 12.) |Go.",
    "Ants walk. See, e.g., Wilson (1971). |Bees dance. Cf. Frisch. |See you soon. |(It was late.)",
    "Ohio sued. |Roe v. Doe, 4 U.S. 12 (1800), held so. |Brown v. Board did not. |Idaho paid.",
    "She was fired. Compl. ¶ 12. |He denied it. Tr. 45:3-12. |He left. J.A. 45. |We agree.",
    "It is barred. Roe v. Doe, 2020 WL 12, at *3 (Md. 2020) (quoting Poe (2007)). |We agree.",
    "It is late. In re Doe, 1 F.3d 2, cert. denied, 540 U.S. 1. |So is Roe v. The Queen.",
    "Speech is free. U.S. Const. amend. I. |It acted. Pub. L. No. 111-148. |We agree.",
    "She sues under N.Y. Gen. Bus. Law § 349. |Love is patient. 1 Cor. 13:4. |Paul wrote it.",
    'She asks, "Is it so?" (45). |His essay "What Is Art?" (1897) is dull. (Emphasis added.)',
    '"Stay hungry." - Steve Jobs. |We did. |Install Python 3.12. |Press F5. |Born in 1950.',
    "White won after 12. Bxf7+ Kxf7 13. Ng5+ Kg8. |Black tried 14... Qe7 in vain. |He lost.",
    "Start Vit. D and 1 tab. PO daily. |Coun. Smith has a 13 in. MacBook.",
    "Sort these. |(1) We read. |(B) We wrote. |Open it. |(Windows) Run it. |(Nobody came.)",
    "Mix it. |Bake at 350. |Meet at 10:30. |Install Node.js 20. |Died in St. Louis in 1950.",
    "THE SHOP OPENED. |WE MET AT 5 P.M. ON MONDAY. |WE LEFT AT 10:30.",
    "Log in as Admin. |Open 2 tabs. |He met George W. Bush. |U.S. troops left.",
    "Lieut. Denny met Chas. Hill in Sta. Cruz today. |Man. City won on the Isle of Man. |We left.",
    "She left Amer. Express for the Chem. Society in Sault Ste. Marie at last. |Thos. Cook stayed.",
    "We list two. |1. He lives in the U.S. 2. She does not.",
]


@pytest.mark.parametrize("marked", TEXTS)
@pytest.mark.parametrize("space", [" ", "  ", "\u00a0"])
def test_cuts(marked, space):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [leaf.text for leaf in read(space.join(expected), "en")] == expected


@pytest.mark.parametrize("kind", ["text", "markdown", "latex"])
def test_a_citation_that_opens_a_paragraph_stays(kind):
    text = "The court said so.\n\nSee Roe v. Doe, 123 U.S. 456 (1990). Ohio appealed. It lost.\n"
    assert [leaf.held for leaf in read(text, "en", kind)][1:] == [True, False, False]


@pytest.mark.parametrize(
    "marked",
    [
        "!Governing Law. |Ohio law governs it. |Each party waives a jury.",
        "!Lemma 3.1 (Zorn). |Every chain has a bound. |So it holds. |!Q.E.D.",
        "!Background. |Asthma is common. |!Methods. |We enrolled adults. |No one died.",
        "![0012] The device has a housing. |The housing is round.",
        "!¶ 12 The trial court erred. |We reverse.",
        "!CUPERTINO, Calif., Jan. 30, 2025 /PRNewswire/ -- Apple grew. |Margins held.",
        "!CUPERTINO, Calif.--(BUSINESS WIRE)--Apple grew. |Margins held.",
        "Start Visual Studio. |(Optional) Pin it to the bar. |Open a file.",
        "!Section 5.2 Governing Law. |Ohio law governs it. |Each party waives a jury.",
        "!HAMLET. |To be or not to be. |That is the question.",
        "Open Preferences. |Pick a theme.",
        "Wow. |That was close. |Really. |I nearly fell.",
        "WE SIGN THE AGREEMENT. |YOU AGREE TO THIS. |IT IS FREE.",
        "Yes. |We met at noon. |Thanks. |It was fun.",
    ],
)
def test_a_heading_or_number_in_running_text_stays(marked):
    """Here ! marks a sentence that is held."""
    leaves = read(marked.replace("!", "").replace("|", ""), "en")
    assert " |".join("!" * leaf.held + leaf.text for leaf in leaves) == marked


def test_a_scripts_headings_and_cues_are_fixed():
    text = "INT. HALL - DAY\n\nMary enters. She is tired.\n\nMARY (V.O.)\nI left. I never asked.\n"
    expected = ["", "Mary enters.", "She is tired.", "", "I left.", "I never asked."]
    assert [leaf.text for leaf in read(text, "en")] == expected


def test_a_citation_in_italics_stays_with_its_claim():
    leaves = read("It was unlawful. *Id.* at 460. Ohio appealed.\n", "en", "markdown")
    assert [leaf.text for leaf in leaves] == ["It was unlawful. Id. at 460.", "Ohio appealed."]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("de", "Am 3. Mai kam z.B. Dr. Roth. |Es war 1990. |Dann ging er."),
        ("zh", "你好。|“我们走。”|他说！|好"),
        ("zh", "下雨了。|会议在8:00开始。|比分是2:1。"),
        ("hi", "वह आया। |हम गए।"),
        ("el", "Τι κάνεις; |Καλά."),
    ],
)
def test_other_languages(lang, marked):
    text = marked.replace("|", "")
    assert [text[:cut] for cut in find_cuts(text, lang)] == [
        marked[:at].replace("|", "") for at, mark in enumerate(marked) if mark == "|"
    ]
