"""`sentorder check` as a linter: its lines, settings, revisions, cache and hook."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import srsly
from helpers import ROOT, numbered

from spacy_sentorder.cli.changes import changed_ranges
from spacy_sentorder.cli.run import Run
from spacy_sentorder.cli.settings import Exclusion
from spacy_sentorder.cli.verdicts import Checker, Verdict
from spacy_sentorder.io.documents import Document

SOUND, MIXED = (" ".join(numbered(*own)) for own in ([1, 2, 3, 4], [4, 1, 2, 3]))
REPEATED = "We walked to the shop. It was closed. It was closed. So we went home.\n"
LATER, LATER_MIXED = (" ".join(numbered(*own)) for own in ([5, 6, 7, 8], [8, 5, 6, 7]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENTORDER_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def drafts(write):
    write("docs/a.md", f"# Title\n\n{MIXED}\n")
    write("docs/b.txt", REPEATED)
    write("docs/c.md", SOUND)


def git(*arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *who, *arguments], check=True, capture_output=True)


def places(run):
    return [line.split(": ")[0] for line in run.out.splitlines()]


def test_each_finding_has_a_line_and_the_run_a_count(cli, drafts):
    code, out, error = run = cli("check", "docs", "docs/a.md")
    assert (code, places(run)) == (1, ["docs/a.md:3:1", "docs/b.txt:1:39"])
    assert out.endswith(
        ": it reads like the end of its paragraph [misplaced]\n"
        'docs/b.txt:1:39: cut "It was closed." (confidence 0.99): '
        "it repeats the sentence before it [repeated]\n"
    )
    assert error == "Checked 3 files: 2 findings in 2 files (1 misplaced, 1 repeated).\n"
    [found] = json.loads(cli("check", "--json", "docs/b.txt").out)["findings"]
    assert (found["kind"], found["end_column"], found["other"]["column"]) == ("repeated", 53, 24)


def test_a_bad_file_is_counted_and_the_rest_are_checked(cli, drafts, write):
    write("docs/0.md", b"Caf\xe9 au lait.")
    run = cli("check", "docs")
    assert (run.code, len(places(run))) == (2, 2)
    assert run.error.endswith("1 could not be checked.\n")


def test_records_are_named_by_their_line(cli):
    srsly.write_jsonl("a.jsonl", [{"text": SOUND}, {}, {"text": MIXED}])
    run = cli("check", "a.jsonl")
    assert (run.code, places(run)) == (2, ["a.jsonl:3:1"])
    assert f"+{SOUND}" in cli("check", "--diff", "a.jsonl").out


def test_fix_only_moves_and_wraps_at_the_paragraphs_width(cli, write):
    wrapped = (
        "Step 4 went well. Step 1 went\r\nvery badly. Step 2 went well.\r\nStep 3 too.\r\n\r\n"
    )
    path = write("a.md", wrapped + REPEATED)
    diff = cli("check", "--diff", path)
    assert "[repeated]" in diff.error and "[repeated]" not in diff.out
    assert cli("check", "--fix", path).error.endswith("Made 1 move.\n")
    fixed = "Step 1 went very badly. Step\r\n2 went well. Step 3 too. Step\r\n4 went well.\r\n\r\n"
    assert path.read_bytes() == (fixed + REPEATED).encode()
    assert "misplaced" not in cli("check", "--fix", path).out
    assert path.read_bytes() == (fixed + REPEATED).encode()


def test_a_link_is_neither_broken_nor_taken_for_the_width(cli, write):
    link = "[a very long name](https://example.com/a/long/way)."
    text = "Step 4 went well. Step 1 saw\n[[Old Bed]] and all the rest.\n"
    text += f"Step 2 went well and saw\n{link}\n"
    run = cli("check", "--fix", path := write("a.md", text))
    lines = path.read_text().splitlines()
    assert run.out.endswith("[misplaced, fixed]\n") and lines[0].startswith("Step 1")
    assert "[[Old Bed]]" in lines[0] and max(len(own) for own in lines if "/" not in own) <= 29


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% sentorder-ignore-file\n\\begin{itemize}"),
        (
            "a.md",
            "<!-- sentorder-ignore-file -->\n" + "Wir sind mit dem Zug in die Stadt gefahren. " * 9,
        ),
    ],
)
def test_an_ignored_file_need_not_be_readable(cli, write, name, text):
    assert cli("check", write(name, text)).code == 0
    assert cli("check", write(name, text.replace("-file", ""))).code == 2


def test_a_diff_ends_a_name_with_a_space_as_patch_needs(cli, write):
    write("a b.md", MIXED)
    assert cli("check", "--diff", "a b.md").out.startswith("--- a b.md\t\n+++ a b.md\t\n")


def test_moves_that_only_rewrap_a_paragraph_are_not_made(monkeypatch):
    checker, moves = Checker(None, None, None, None), {"> a b": "> b a", "> b a": "> a\n> b"}

    def verdict(document):
        text = document.content
        return Verdict([], [], [text, moves[text]] if text in moves else [])

    monkeypatch.setattr(checker, "_check_text", verdict)
    document = Document(Path("a.md"), "> a b")
    assert checker.settle(document, verdict(document)) == [verdict(document)]


@pytest.mark.parametrize(
    ("moves", "ends"),
    [("ab bc", "ccc"), ("ab ba", "ab"), ("ab bc cb", "bbc"), ("aa", "a")],
)
def test_a_second_fix_changes_nothing_even_if_moves_go_in_circles(monkeypatch, moves, ends):
    moves, checker = dict(moves.split()), Checker(None, None, None, None)

    def verdict(document):
        text = document.content
        return Verdict([], [], [text, moves[text]] if text in moves else [])

    def fixed(text):
        document = Document(Path("a.md"), text)
        *rounds, _ = checker.settle(document, verdict(document))
        return rounds[-1].texts[1] if rounds else text

    monkeypatch.setattr(checker, "_check_text", verdict)
    assert "".join(map(fixed, "abc"[: len(ends)])) == ends == "".join(map(fixed, ends))


def test_options_choose_what_is_reported(cli, drafts):
    assert places(cli("check", "docs", "--kinds", "repeated,off-topic")) == ["docs/b.txt:1:39"]
    assert places(cli("check", "docs", "--exclude", "*.txt")) == ["docs/a.md:3:1"]
    assert cli("check", "docs/b.txt", "--threshold", "1").code == 0
    assert cli("check", "docs/a.md", "--fix", "--kinds", "repeated").code == 0
    assert MIXED in Path("docs/a.md").read_text()


def test_settings_come_from_pyproject_and_options_override_them(cli, drafts, write, monkeypatch):
    write("pyproject.toml", '\ufeff[tool.sentorder]\nkinds = ["repeated"]\nexclude = ["docs/c*"]')
    write("docs/pyproject.toml", '[project]\ndependencies = ["spacy-sentorder"]')
    monkeypatch.chdir("docs")
    assert "Checked 2 files: 1 finding in 1 file (1 repeated)." in cli("check", ".").error
    assert places(cli("check", ".", "--kinds", "misplaced")) == ["a.md:3:1"]
    assert cli("check", "c.md").error == "Checked 0 files: no findings.\n"


@pytest.mark.parametrize(
    "line", ["treshold = 1", "threshold = 50", 'kinds = ["typo"]', 'exclude = "a"', "model ="]
)
def test_a_bad_setting_names_its_file(cli, drafts, write, line):
    write("pyproject.toml", f"[tool.sentorder]\n{line}")
    code, out, error = cli("check", "docs")
    assert (code, out, error.count("\n")) == (2, "", 1) and "pyproject.toml" in error


@pytest.mark.parametrize(
    ("pattern", "covered"),
    [
        ("old", "docs/old/a.md old/a.md"),
        ("/old/", "old/a.md"),
        ("./docs/old", "docs/old/a.md"),
        ("docs/*.md", "docs/a.md"),
        ("docs/**/a.md", "docs/a.md docs/old/a.md"),
        ("b.*", "b.md"),
    ],
)
def test_exclusions(pattern, covered):
    files = ["b.md", "docs/a.md", "docs/old/a.md", "old/a.md"]
    own = Exclusion(Path.cwd(), pattern)
    assert [name for name in files if own.covers(Path(name))] == covered.split()


def test_dependencies_are_checked_only_if_named(cli, drafts):
    Path("docs").rename("node_modules")
    assert cli("check", ".").code == 0
    assert cli("check", "node_modules").code == 1


def test_github_annotations_keep_a_text_from_becoming_a_command(cli, write):
    path = write("docs/a,b.txt", "It is 5%0A ::error::x now. It is 5%0A ::error::x now.")
    [line] = cli("check", path, "--output-format", "github").out.splitlines()
    assert line.startswith(
        "::warning title=sentorder (repeated),file=docs/a%2Cb.txt,line=1,endLine=1,"
        'col=28,endColumn=54::cut "It is 5%250A ::error::x now."'
    )


def test_since_checks_only_changed_paragraphs(cli, write):
    write("docs/a.md", f"{MIXED}\n\n{LATER}\n")
    write("docs/old.txt", REPEATED)
    assert "git says" in cli("check", "docs", "--since", "HEAD").error
    git("init")
    git("add", "docs")
    git("commit", "-m", "Start")
    git("mv", "docs/old.txt", "docs/renamed é.txt")
    assert cli("check", "docs", "--since", "HEAD").code == 0
    write("docs/a.md", f"{MIXED}\r\n\r\n{LATER_MIXED}\r\n")
    write("docs/new.txt", REPEATED)
    run = cli("check", "docs", "--since", "HEAD", "--fix")
    assert places(run) == ["docs/a.md:3:1", "docs/new.txt:1:39"]
    assert Path("docs/a.md").read_text() == f"{MIXED}\n\n{LATER}\n"
    for revision in ("nowhere", "--output=x"):
        assert cli("check", "docs", f"--since={revision}").code == 2


@pytest.mark.parametrize(
    ("new", "changed"),
    [
        ("a\nb\n\nc\n\nd\n", ""),
        ("a\nB\n\nc\n\nd\n", "B"),
        ("a\n\nc\n\nd\n", "a"),
        ("a\nb\n\nd\n", ""),
        ("a\nb\nc\n\nd\n", "bc"),
        ("a\n\nb\n\nc\n\nd\n", "ab"),
    ],
)
def test_changed_lines(new, changed):
    ranges = changed_ranges("a\nb\n\nc\n\nd\n", new)
    assert "".join("".join(new[a:b] for a, b in ranges).split()) == changed


def test_a_second_run_opens_no_model(cli, drafts, write, monkeypatch):
    opened, real = [], Run.open
    monkeypatch.setattr(Run, "open", lambda *own: opened.append(1) or real(*own))

    def opens(*options):
        opened.clear()
        return cli("check", "docs", *options), bool(opened)

    write("docs/d.txt", "no stops " * 40)
    first, _ = opens()
    assert first.code == 2 and opens() == (first, False)
    assert opens("--no-cache") == (first, True) and opens("--threshold", "0.9")[1]
    for entry in Path(".cache").iterdir():
        entry.write_text("[1")
    assert opens() == (first, True)
    write("docs/c.md", MIXED)
    assert "docs/c.md:1:1" in places(opens()[0])
    opens("--fix")
    assert not opens()[1]
    assert "Nothing is cached" in opens("--cache-dir", "docs/a.md")[0].error


def test_a_changed_model_is_asked_again(cli, drafts, tiny, monkeypatch):
    cli("check", "docs/b.txt", "--model", tiny)
    monkeypatch.setattr(Run, "open", None)
    assert cli("check", "docs/b.txt", "--model", tiny).code == 1
    os.utime(Path(tiny, "checkpoint.safetensors"))
    assert cli("check", "docs/b.txt", "--model", tiny).code == 2


@pytest.mark.integration
def test_the_hook_in_the_real_pre_commit(write, tiny, tmp_path):
    """From a repository of hooks, but with the package that is installed here."""
    [hook] = srsly.read_yaml(ROOT / ".pre-commit-hooks.yaml")
    (tmp_path / "hooks").mkdir()
    srsly.write_yaml("hooks/.pre-commit-hooks.yaml", [hook | {"language": "system"}])
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", "v1"]):
        git("-C", "hooks", *arguments)
    use = {"repo": str(tmp_path / "hooks"), "rev": "v1", "hooks": [{"id": hook["id"]}]}
    srsly.write_yaml(".pre-commit-config.yaml", {"repos": [use]})
    write("pyproject.toml", f"[tool.sentorder]\nmodel = '{tiny}'")
    write("docs/a.md", REPEATED)
    write("docs/requirements.txt", REPEATED)
    git("init")
    git("add", "docs", ".pre-commit-config.yaml")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "run"],
        env=os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / ".pre-commit")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and 'docs/a.md:1:39: cut "It was closed."' in done.stdout
    assert "Checked 1 file:" in done.stdout
