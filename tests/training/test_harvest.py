import json

import pytest
import srsly

from spacy_sentorder.cli.workflow import convert, split

PAGE = """\
---
title: Tea. And more.
---
# Tea

Tea is a *drink*. It is
served hot.

## Making it

1. Boil the water. Let it cool.
2. Add the `leaves`.
   - Green ones. Or black.
3. Wait.

```sh
brew tea. Then stop.
```

### Cups

- Wide. Thin.
- Tall.
- Small.

Use a [cup](cups.md).

## History

It came from China.
"""
ARTICLE = [
    "Yahoo! ( ; founded 1994) is a site. It is run by R&amp;D staff.",
    "Early history.",
    "It began () as a list. Two students wrote it.",
    "Its value is formula_1 at most. Nobody knows why.",
    'It made the film "" in 2001. That failed.',
    "Its products are:",
    "Section::::Later years.",
    "It was sold in 2017 for far less than it had once been worth.",
]


@pytest.fixture
def converted(tmp_path):
    def converted(kind, name, text, lang="en"):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        convert(kind, [tmp_path / "in"], tmp_path / "out.jsonl", lang)
        return list(srsly.read_jsonl(tmp_path / "out.jsonl"))

    return converted


@pytest.fixture(params=["plain", "windows"])
def saved(request):
    return lambda text: text if request.param == "plain" else "\ufeff" + text.replace("\n", "\r\n")


def test_a_page_gives_its_prose_and_its_numbered_steps(converted, saved, tmp_path):
    names = {"id": "a/tea.md", "source": (tmp_path / "in").as_posix()}
    prose = ["Tea is a drink.", "It is served hot.", "Use a cup.", "It came from China."]
    page = saved(PAGE)
    assert converted("markdown", "a/tea.md", page) == [
        names | {"sentences": prose, "paragraphs": [0, 2, 3], "sections": [0, 2, 3]}
    ]
    steps = ["Boil the water. Let it cool.", "Add the leaves.", "Wait."]
    assert converted("steps", "a/tea.md", page) == [names | {"sentences": steps}]


@pytest.mark.parametrize("form", ["tags", "json", "json with title"])
def test_an_article_loses_its_title_headings_and_holes(converted, saved, form):
    body = "\n".join(ARTICLE)
    if form == "tags":
        text = f'<doc id="7" url="?" title="Yahoo!">\nYahoo!\n\n{body}\n\n</doc>\n'
        text += '<doc id="8" url="?" title="Stub">\nStub\n\n\n</doc>\n'
    else:
        body = "Yahoo!\n\n" * ("title" in form) + body
        text = json.dumps({"id": "7", "title": "Yahoo!", "text": body}) + "\n"
    [record] = converted("wikiextractor", "AA/wiki_00", saved(text))
    assert record == {
        "id": "7",
        "sentences": [
            "Yahoo! (founded 1994) is a site.",
            "It is run by R&D staff.",
            "It began as a list.",
            "Two students wrote it.",
            ARTICLE[-1],
        ],
        "paragraphs": [0, 2, 4],
        "sections": [0, 2, 4],
    }


def test_chinese_articles(converted):
    text = '<doc id="1">\n站\n\n本站（）是車站。它很小。\n位置.\n它在倫敦。\n</doc>'
    [record] = converted("wikiextractor", "wiki_00", text, "zh")
    assert record["sentences"] == ["本站是車站。", "它很小。", "它在倫敦。"]
    assert record["sections"] == [0, 2]


@pytest.mark.parametrize(
    "text, message",
    [
        ('<doc id="7">\nTitle\n\nA b.', "cut short in article 7"),
        ("<mediawiki>", "line 1: not WikiExtractor's output"),
        ("", "Found no wikiextractor text"),
    ],
)
def test_other_files_are_refused(converted, text, message):
    with pytest.raises(ValueError, match=message):
        converted("wikiextractor", "wiki_00", text)


def test_a_split_keeps_fields_and_shares_no_text(tmp_path):
    records = [{"sentences": [f"A {i}.", "B."], "paragraphs": [0, 1]} for i in range(20)]
    srsly.write_jsonl(tmp_path / "all.jsonl", records * 2)
    split(tmp_path / "all.jsonl", tmp_path)
    train, dev = ([*srsly.read_gzip_jsonl(tmp_path / f"{n}.jsonl.gz")] for n in ("train", "dev"))
    assert len(dev) == 3 and sorted(train + dev, key=str) == sorted(records, key=str)
    with pytest.raises(ValueError, match="overwrite the input"):
        split(tmp_path / "train.jsonl.gz", tmp_path)
