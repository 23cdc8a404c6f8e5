"""The `sentorder` command."""

import sys

import typer

from .commands import check, download, models, pages, score, texts

app = typer.Typer(
    help="Put sentences in order, check drafts, and find summaries and sections.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
judge = typer.Typer(help="Run a blind study in which people compare two orders of each text.")

for command in (
    texts.order,
    check.check,
    score.score,
    texts.summarize,
    texts.sections,
    pages.view,
    models.train,
    models.calibrate,
    models.evaluate,
    download.download,
):
    app.command()(command)
judge.command()(pages.make)
judge.command()(pages.tally)
app.add_typer(judge, name="judge")


def main() -> None:
    """Exits 2 on an error, so that `check` can keep 1 for its findings."""
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="sentorder", standalone_mode=False))
    except Exception as error:
        expected = isinstance(error, OSError | ValueError)
        message = getattr(error, "format_message", error.__str__ if expected else error.__repr__)()
        print("Error:", *message.split(), file=sys.stderr)
        sys.exit(2)
