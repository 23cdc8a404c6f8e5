"""Read Markdown."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from .blocks import Blocks, Place
from .lines import blank, line_starts, with_newlines
from .markdown_syntax import parser
from .markers import list_markers
from .prose import Markup, read_paragraph
from .sentences import Spans
from .titles import settle_lines
from .tree import Leaf

_WHOLE = "table_open", "footnote_reference_open", "heading_open", "dt_open", "admonition_title_open"
_INDENT = re.compile(r"[ \t]*")
_TASK = re.compile(r"\[([ xX])\] +")
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*)")
_VOID = "area", "hr", "img", "input", "link", "meta", "source", "track", "wbr"
_CODE, _BOLD, _ITALIC = ("code", "kbd", "samp", "tt", "var"), ("b", "strong"), ("em", "i")
_STRAY = re.compile(r"`|<[A-Za-z/!?]|\$[^\s\d]|\{%|\{\{[<%]|(?<![^\W_])[*_]++\S|\S\*++\w|~~\S")
_DOUBTFUL_LINE = re.compile(r"(?:\A|\n)\s*+(?:[\W\d_]|import|export)")


def read_markdown(text: str, lang: str) -> list[Leaf]:
    env: dict[str, Any] = {}
    tokens = parser().parse(text.removeprefix("\ufeff"), env)
    lines = [*line_starts(text), len(text)]
    markers = list_markers(text)
    blocks = Blocks(text)
    skipping = None  # the level of a block that is fixed whole
    for index, token in enumerate(tokens):
        if skipping is not None:
            skipping = None if token.level == skipping else skipping
            continue
        start, end = (lines[min(line, len(lines) - 1)] for line in token.map or (0, 0))
        opens = end - len(text[start:end].lstrip()) if token.type == "paragraph_open" else start
        if token.type == "list_item_open":
            blocks.open_item(_INDENT.match(text, start).end())  # type: ignore[union-attr]
        elif token.type == "list_item_close":
            blocks.close_item()
        elif token.type == "paragraph_open" and token.map:
            own = lines[token.map[0] : token.map[1] + 1]
            body, source = _source(text, own, tokens[index + 1].content)
            place = _place(tokens, index)
            if token.level and (task := _TASK.match(source)):
                body, source = body + task.end(), source[task.end() :]
                place = place if task[1] == " " else "other"  # the tick is this task's
            inside = markers[bisect_left(markers, (body,)) : bisect_left(markers, (end,))]
            listed = {a - body: b - body for a, b in inside}
            paragraph = read_paragraph(source, body, _markup(source, env), lang, listed, _fits)
            indented = not _DOUBTFUL_LINE.search(source, 1)  # else it needs this item's indent
            blocks.add_paragraph(
                paragraph, opens, place if indented or not token.level else "other"
            )
        elif token.type in _WHOLE or (token.nesting == 0 and token.type != "inline"):
            if token.type == "dt_open":
                end = lines[(token.map or [0])[0] + 1]
            blocks.add_fixed(start, end, int(token.tag[1]) if token.type == "heading_open" else 0)
            skipping = token.level if token.nesting else None
        elif token.type not in ("inline", "paragraph_close"):
            blocks.interrupt()
    return settle_lines(text, blocks.finish())


def _source(text: str, lines: list[int], content: str) -> tuple[int, str]:
    """Where a paragraph's words start, and its source with the markers of later lines blank."""
    prefixes = []
    for start, end, words in zip(lines, lines[1:], content.split("\n"), strict=False):
        prefixes.append((start, start + len(text[start:end].rstrip()) - len(words.strip())))
    body = prefixes[0][1]
    source = blank(text[body : lines[-1]], [(a - body, b - body) for a, b in prefixes[1:]])
    return body, with_newlines(source).rstrip()


def _place(tokens: Sequence[Token], index: int) -> Place:
    if not tokens[index].level:
        return "top"
    around = tokens[index - 1].type, tokens[index + 3].type
    return "item" if around == ("list_item_open", "list_item_close") else "other"


def _fits(sentence: str) -> bool:
    """Whether it stays paragraph text at the start of a line, and with words after it."""
    if not _DOUBTFUL_LINE.search(sentence):
        return True
    lines = "\n".join(line.lstrip() for line in sentence.split("\n"))
    parsed = (parser().parse(form.format(lines), {}) for form in ("\n{}", "A\n{} A"))
    return all([t.type for t in tokens[::3]] == ["paragraph_open"] for tokens in parsed)


def _markup(source: str, references: dict[str, Any]) -> Markup:
    env: dict[str, Any] = references | {"source": source, "spans": []}
    parser().inline.parse(source, parser(), env, [])
    markup = Markup()
    opened: list[tuple[str, int]] = []  # emphasis and tags

    def pair(name: str, opening: bool, start: int, end: int) -> None:
        markup.show(start, end)
        if opening:
            opened.append((name, start))
        elif opened and opened[-1][0] == name:
            first = opened.pop()[1]
            markup.bonds.append((first, end))
            if name in _CODE:
                markup.stand_ins.append((first, first, "X", True))
            elif name in _BOLD + _ITALIC:
                markup.styled[first] = end, name in _BOLD
        else:
            markup.loose = True

    for rule, start, end, tokens in env["spans"]:
        last = tokens[-1] if tokens else None
        if rule in ("emphasis", "strikethrough"):
            width = 1 + (rule == "strikethrough")
            own = tokens[-((end - start) // width) :]
            for at, token in zip(range(end - width * len(own), end, width), own, strict=True):
                if token.nesting:
                    both = token.tag == "strong"  # its other mark is an emptied token
                    edges = (
                        at - (both and token.nesting > 0),
                        at + width + (both and token.nesting < 0),
                    )
                    pair(token.tag, token.nesting > 0, *edges)
        elif rule == "link":
            markup.bonds.append((start, end))
            markup.show(start, start + 1)
            markup.show(_label_end(source, start, end, env), end)
        elif rule == "html_inline":
            tag = _TAG.match(source, start)
            if tag is None:
                markup.aside(start, end)
            elif (name := tag[2].lower()) == "br":
                markup.breaks.append((start, end))
            elif name in _VOID or source[end - 2] == "/":
                markup.show(start, end)
            else:
                pair(name, not tag[1], start, end)
        elif last is None or last.type in ("text", "softbreak") or rule == "newline":
            continue  # marks that came to nothing
        elif last.type == "hardbreak":
            markup.breaks.append((start, start + 1))
        elif last.type == "text_special":
            markup.show(start, end, last.content)
        elif last.type in ("code_inline", "myst_role"):
            markup.show(start, end, last.content, code=True)
        elif last.type == "image" and _on_own_line(source, start, end):
            markup.aside(start, end)
        elif last.type in ("image", "footnote_ref"):
            markup.show(start, end)
        else:
            markup.show(
                start, end, source[start + 1 : end - 1] if rule == "autolink" else "X", True
            )
            if last.type == "math_inline_double":
                markup.anchors.append((start, end))
    if "%%" in source:  # Obsidian's comments
        shown = Spans(markup.bonds)
        for comment in _COMMENT.finditer(source):
            if comment.start() not in shown:
                markup.aside(*comment.span())
        hidden = Spans(markup.breaks)
        markup.stand_ins = [own for own in markup.stand_ins if not hidden.overlap(own[0], own[1])]
    markup.loose |= bool(opened) or _has_stray(blank(source, markup.breaks), markup)
    return markup


def _on_own_line(source: str, start: int, end: int) -> bool:
    above = source[max(0, start - 40) : start].rstrip(" \t").endswith("\n")
    return above and source[end : end + 40].lstrip(" \t")[:1] in ("", "\n")


def _label_end(source: str, start: int, end: int, env: dict[str, Any]) -> int:
    """Of the link in this range."""
    state = StateInline(source[start:end], parser(), env, [])
    return start + parseLinkLabel(state, 0)


def _has_stray(source: str, markup: Markup) -> bool:
    """Whether the parser left a mark that could open something."""
    pieces, done = [], 0
    for start, end, *_ in sorted(markup.stand_ins):
        pieces.append(source[done:start])
        done = max(done, end)
    return bool(_STRAY.search(".".join([*pieces, source[done:]])))
