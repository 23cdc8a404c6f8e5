"""LaTeX. The model here sorts sentences by their numbers."""

import pytest

from spacy_sentorder import latex_doc
from spacy_sentorder.annotations.sentences import find_sentences
from spacy_sentorder.segment.formats import read

PAPER = r"""\documentclass{article}
\newcommand{\be}{\begin{equation}} % Go 9. Go 8.
\title{Go 9. Go 8.}
\begin{document}
\maketitle
\begin{abstract}<<Go 2.>> <<Go 1.>>\end{abstract}
\section{Go 9. Go 8.}\label{sec:a}
<<Go 4 with $a. B$ and 5\% more~\cite[p.~3]{a.B}.>> % Go 9. Go 8.
<<Go 3, as Fig.~\ref{f} shows.\footnote{Go 9. Go 8.}>>

\begin{verbatim}
Go 9. Go 8. % {
\end{verbatim}
\begin{figure}
Go 9. Go 8. \caption{Go 9. Go 8.}
% \end{figure}
\end{figure}

<<Go 6 \emph{on. And on}.>> <<\method{} does 5.>> Go 0 gives
\[ x. Y \]
Newton's law 9. <<Go 8 to \url{a.b/%20}.>> <<Go 7 by \verb|}|.>>

\paragraph{Go 9.} <<Go 2.>> <<Go 1.>>
\begin{itemize}
  \item <<Go 4>>
  \item <<Go 3>>
  \item[Go 0] <<Go 6.>> <<Go 5.>>
\end{itemize}
\end{document}
Go 9. Go 8.
"""


def swapped(marked):
    """The text, and the text with each two marked sentences swapped."""
    parts = marked.replace(">>", "<<").split("<<")
    text = "".join(parts)
    parts[1::4], parts[3::4] = parts[3::4], parts[1::4]
    return text, "".join(parts)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_only_prose_moves(oracle, newline, mark):
    text, expected = swapped(mark + PAPER.replace("\n", newline))
    for doc in (oracle(text), oracle(latex_doc(oracle, text))):
        assert doc._.ordered_text == expected


def test_the_model_reads_stand_ins(oracle):
    read = [s.normal for s in find_sentences(latex_doc(oracle, swapped(PAPER)[0])) if s.text]
    assert read[2:6] == [
        "Go 4 with X and 5% more [1].",
        "Go 3, as Fig. 1 shows.",
        "Go 6 on. And on.",
        "X does 5.",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "Go 9 % why\nnow. <<Go 2.>> <<Go 1.>>",
        "\\noindent <<Go 2.>> <<Go 1.>>\n\\todolist\nGo 0.",
        "\\textbf{Results:} <<Go 2.>> <<Go 1.>>",
        "\\textbf{Results 9.} <<Go 2.>> <<Go 1.>>",
        "<<Go 2.>>\\\\\n<<Go 1.>>",
        "<<Go 3. Go 4.>>\n\n<<Go 1. Go 2.>>",
        "\\begin{itemize}\\item\\emph{Go 9.} <<Go 2.>> <<Go 1.>>\\end{itemize}",
        "\\def\\be{\\begin{equation}}Go 9 is \\be x = 1. \\ee Go 2. Go 1.",
        "\\section* {Go 9}\n<<Go 2.>> <<Go 1.>>\n\\section[A] {Go 9}\n\\subsection\n{Go 8.}",
        "\\ours{} Large does 9. <<Go 2.>> <<Go 1.>>",
        "\\IEEEPARstart{D}{eep} nets do 9. <<Go 2.>> <<Go 1.>>",
        "\\textit{Setup 9.} <<Go 2.>> <<Go 1.>>",
        "\\newcolumntype{C}{>{$}c<{$}}\n\\iffalse\\begin{figure}\\fi\n<<Go 2.>> <<Go 1.>>",
        "\\begin{spacing}{1.5}\n<<Go 2.>> <<Go 1.>>\n\\end{spacing}",
        "Go 4. \\iffalse Go 3. \\fi Go 2.",
    ],
)
def test_what_stays(oracle, marked):
    text, expected = swapped(marked)
    assert oracle(latex_doc(oracle, text))._.ordered_text == expected


@pytest.mark.parametrize("broken", ["\\emph{Go 2.", "$x. Go 2.", "\\begin{a} Go 2.", "Go 2.}"])
def test_what_does_not_parse_is_named_or_left_alone(oracle, broken):
    text = f"\\section{{A}}\n\n{broken} Go 1. Go 0."
    with pytest.raises(ValueError, match="line 3"):
        latex_doc(oracle, text)
    assert oracle(text)._.ordered_text == text


@pytest.mark.parametrize("end", [" % note", "\n% note", " \\relax", ""])
@pytest.mark.parametrize("blank", ["\r\n\r\n", "\n \t\n", "\n \n\n"])
def test_a_blank_line_ends_a_paragraph_however_it_is_saved(end, blank):
    def tree(gap):
        leaves = read(f"We came. We saw.{end}{gap}They left. They ran.", "en", "latex")
        return [leaf[3:] for leaf in leaves]

    assert tree(blank) == tree("\n\n")
