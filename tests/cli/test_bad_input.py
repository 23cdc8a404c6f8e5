"""Huge and strange texts get a result or a clear refusal, within caps on time and memory."""

import subprocess
import sys

import pytest

SCRIPT = """
import resource, sys, spacy_sentorder
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
nlp = spacy_sentorder.load(sys.argv[1])
start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for text in (
    "lorem ipsum dolor " * 55_000,
    "word\\n" * 100_000,
    "".join(map(chr, range(32))) * 100,
    "Hello мир 你好。مرحبا. नमस्ते। 😀\\u202e " * 50,
):
    try:
        doc = nlp(text)
        print(sorted(doc._.ordered_text) == sorted(text) and len(doc._.ppd) > 0)
    except ValueError as error:
        print(error)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - start < 2**20)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_huge_and_strange_texts(tiny):
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT, tiny], text=True).splitlines()
    refusal = lines.pop(1)
    assert "100,000 sentences" in refusal and 'scope="paragraph"' in refusal
    assert lines == ["True"] * 4


@pytest.mark.parametrize("mark", "[>_")
def test_a_run_of_marks_is_refused_before_the_tokenizer_meets_it(cli, mark):
    run = cli("order", stdin=f"Step 1 went well. {mark * 100_000}")
    assert run.code == 2 and "punctuation marks" in run.error


def test_a_deeply_nested_record_is_named(cli):
    run = cli("score", stdin='{"text": ' + "[" * 100_000)
    assert run.code == 2 and "line 1: not JSON" in run.error
