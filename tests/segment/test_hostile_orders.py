"""Whatever order a decoder gives, the output has the same tree, sentences and other bytes."""

import random
import re
import textwrap

import pytest
from helpers import oracle_pipeline
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from spacy_sentorder.annotations.boundaries import split_doc
from spacy_sentorder.annotations.sentences import find_leaves
from spacy_sentorder.decode.decoders import DECODERS
from spacy_sentorder.segment.siblings import SCOPES
from spacy_sentorder.segment.tree import build_tree

MARKDOWN = MarkdownIt()
WORDS = ["We walked home.", "It was closed!", "Did Dr. Jones see Eq. 4?", '"Go. Now," she said.']
INLINE = {
    "text": [*WORDS, "The mill is old.[1]"],
    "markdown": [
        *WORDS,
        "**Go on. And on.**",
        "Use `a. B` here.[^1]",
        '<a href="x">One goes. Two go.</a>',
        "It is $a. B$ and [a link. Yes](b.C).",
        "The *line is\nwrapped* here.",
        "Note: it sank.",
        "See this:",
        "with no capital or stop",
        "A stray * or ` mark.",
    ],
    "latex": [
        *WORDS[:3],
        r"It is $a. B$ by~\cite{a.B}.",
        r"\emph{One goes. Two go.}",
        r"It sank.\footnote{Go. Now.}",
        "It is % why\ncut.",
        r"\method\ is 5\% good.",
        "with no capital or stop",
    ],
}
FORMS = {
    "text": ["{}", "- {}\n    - {}\n    - {}\n- {}", "1. {}\n2. {}\n3. {}", "> {}", "Note: {} {}"],
    "markdown": [
        "{}",
        "{}\n\n{}",
        "# Head",
        "```\n[^1]: a\nB c. D e.\n$$\n```",
        "- {}\n- {}\n  - {}\n- [x] {}",
        "> {}",
        "Term\n: {}",
        "**Tip:** {}",
        "{}\n% A b. C d.\n{}",
        "::: tip\n{}\n:::",
        "[^1]: A b. C d.",
        "| A b. C d. |\n|---|\n| E f. G h. |",
        "import A from 'b'\nimport C from 'd'",
        "<div>\nA b. C d.\n</div>",
    ],
    "latex": [
        "{}",
        "{}\n\n{}",
        r"\section{{A b. C d.}}",
        r"\begin{{abstract}}{}\end{{abstract}}",
        "\\begin{{itemize}}\n\\item {}\n\\item {}\n\\end{{itemize}}",
        "{} % A b. C d.\n{}",
        "{}\n\\[ a. B \\]\n{}",
        "\\begin{{table}}A b. C d.\\end{{table}}",
    ],
}
MARKS = '\n|\n\n|\r\n|# |- |1. |> |```|`|*|**|_|[|](a)|]|---|    |\\|<b>|</b>|<|: |$|$$|% |"|('
HOSTILE = {
    "reversed": lambda posterior: list(range(posterior.n))[::-1],
    "random": lambda posterior: random.Random(posterior.n).sample(range(posterior.n), posterior.n),
}


@st.composite
def documents(draw, kind):
    prose = st.lists(st.sampled_from(INLINE[kind]), min_size=1, max_size=4).map(" ".join)
    blocks = []
    for form in draw(st.lists(st.sampled_from(FORMS[kind]), min_size=1, max_size=5)):
        block = form.format(*(draw(prose) for _ in range(form.count("{}"))))
        if kind == "text" and form in ("{}", "> {}") and draw(st.booleans()):
            block = textwrap.fill(block, 50, subsequent_indent=form[:-2])
        blocks.append(block)
    return "\n\n".join(blocks).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@pytest.fixture(scope="module", params=[(d, s) for d in HOSTILE for s in SCOPES], ids=" ".join)
def hostile(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(DECODERS, request.param[0], HOSTILE[request.param[0]])
        nlp = oracle_pipeline(decoder=request.param[0], scope=request.param[1], review=[])
        nlp.remove_pipe("position_distribution")
        yield nlp


def shape(node):
    """Up to the order of siblings."""
    return node.kind, sorted(map(shape, node.children))


def check(nlp, text, kind):
    doc = nlp(split_doc(nlp.tokenizer(text), kind))
    output, before = doc._.ordered_text, find_leaves(doc)
    after = find_leaves(split_doc(nlp.tokenizer(output), kind))

    def parts(source, leaves):
        """The sentences; the fixed blocks; and what lies between them all."""
        own = [source[leaf.start : leaf.end] for leaf in leaves]
        edges = zip(
            [0, *(leaf.end for leaf in leaves)],
            [*(leaf.start for leaf in leaves), None],
            strict=True,
        )
        fixed = [part for part, leaf in zip(own, leaves, strict=True) if not leaf.text]
        return own, fixed, sorted(source[a:b] for a, b in edges)

    (sentences, *rest), (written, *rest_after) = parts(text, before), parts(output, after)
    assert written == [sentences[index] for index in doc._.sent_order]
    assert rest_after == rest
    # Plain lines that happen to end with their sentences may read as a paragraph each.
    if not (kind == "text" and re.search(r'[.!?\]]\r?\n(> )?["A-Z]', f"{text}\n\n{output}")):
        assert shape(build_tree(after)) == shape(build_tree(before))
    return output


@pytest.mark.parametrize("kind", FORMS)
@settings(max_examples=40)
@given(data=st.data())
def test_documents(hostile, kind, data):
    check(hostile, data.draw(documents(kind)), kind)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*MARKS.split("|"), *[f"{w} " for w in WORDS] * 6]), max_size=20))
def test_any_markdown_renders_with_the_same_tags_and_code(hostile, fragments):
    def rendered(source):
        blocks = MARKDOWN.parse(source)
        inline = (t for block in blocks for t in block.children or () if t.tag not in ("", "br"))
        code = [(block.type, block.content * (block.type != "inline")) for block in blocks]
        return code, sorted((token.type, token.content) for token in inline)

    text = "".join(fragments)
    output = hostile(split_doc(hostile.tokenizer(text), "markdown"))._.ordered_text
    assert rendered(output) == rendered(text)


@pytest.mark.parametrize("kind", FORMS)
def test_the_decoders_do_move_things(hostile, kind):
    text = " ".join(f"Go {number} now." for number in range(8))
    assert check(hostile, text, kind) != text
