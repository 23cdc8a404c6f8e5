"""The papers' tables, with what the `papers` workflow measured beside what they published."""

import json
from pathlib import Path
from typing import NamedTuple

from ..evaluation.common import Row


class Line(NamedTuple):
    label: str
    published: tuple[float | None, ...] = ()
    file: str = ""
    """The name of the metrics file, and of its row."""
    row: str = "sentence_orderer"


_ORDER = {"pmr": "PMR", "acc": "Acc", "tau": "τ", "rouge_s": "Rouge-S", "lcs": "LCS"}
_SHIFTS = {"within_1": "Within 1", "within_2": "2", "within_3": "3", "mismatch": "Mismatch"}
_ROUGES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
_LONG = "  over 10 sentences"

TABLES: dict[str, tuple[dict[str, str], *tuple[Line, ...]]] = {
    "Ordering NIPS abstracts": (
        _ORDER,
        Line("B-TSort", (32.59, 61.48, 0.81, 87.97, 83.45), "btsort"),
        Line("B-TSort, `merge` decoder", (), "btsort-merge"),
        Line("B-TSort on ALBERT", (), "albert"),
        Line("B-AON", (19.90, 55.23, 0.73, 83.65, 76.29), "baon"),
        Line("AON", (16.25, 50.50, 0.67, 80.97, 74.38), "aon"),
        Line("L-TSort", (12.19, 43.08, 0.64, 80.08, 71.11), "ltsort"),
        Line("PPD", (None, 54.9, 0.72, None, None), "ppd", "position_distribution"),
        Line("Listener", (), "listener"),
        Line("`base`", (), "base"),
    ),
    "NIPS abstracts of over 10 sentences": (
        _ORDER,
        Line("B-TSort", (0.0, 39.43, 0.74, 83.26, 71.68), "btsort", _LONG),
        Line("B-AON", (0.0, 29.18, 0.51, 74.64, 63.81), "baon", _LONG),
        Line("`base`", (), "base", _LONG),
    ),
    "Displacement on NIPS": (
        _SHIFTS,
        Line("B-TSort", (87.59, 95.59, 98.11, 0.0), "btsort"),
        Line("B-AON", (81.81, 92.44, 96.50, 3.48), "baon"),
        Line("`base`", (), "base"),
    ),
    "Ordering SIND captions": (
        _ORDER,
        Line("B-TSort", (20.32, 52.23, 0.60, 78.44, 77.21), "btsort-sind"),
        Line("B-AON", (14.30, 47.73, 0.52, 75.77, 73.48), "baon-sind"),
        Line("AON", (13.04, 45.35, 0.48, 73.76, 72.15), "aon-sind"),
        Line("L-TSort", (10.15, 42.83, 0.47, 73.59, 71.19), "ltsort-sind"),
        Line("`base`", (), "base-sind"),
    ),
    "Ordering ROCStories": (_ORDER, Line("B-TSort", (), "btsort-roc")),
    "Order discrimination": (
        {"shuffled": "Accuracy"},
        Line("PPD on Accidents", (94.4,), "ppd-accidents", "ppd_coherence"),
        Line("`base` on Accidents", (), "base-accidents", "order_coherence"),
        Line("PPD on Earthquakes", (99.3,), "ppd-earthquakes", "ppd_coherence"),
        Line("`base` on Earthquakes", (), "base-earthquakes", "order_coherence"),
    ),
    "Summaries of CNN/DailyMail": (
        _ROUGES,
        Line("Lead-3", (35.8, 15.9, 33.5), "ppd-cnndm", "Lead-3"),
        Line("TextRank", (26.2, 11.1, 24.3), "ppd-cnndm", "sumy TextRank"),
        Line("Luhn", (26.4, 11.2, 24.5), "ppd-cnndm", "sumy Luhn"),
        Line("SumBasic", (27.8, 10.4, 26.0), "ppd-cnndm", "sumy SumBasic"),
        Line("LexRank", (28.4, 11.6, 26.3), "ppd-cnndm", "sumy LexRank"),
        Line("PPD", (30.1, 12.6, 28.2), "ppd-cnndm", "first quantile"),
        Line("`base`", (), "base-cnndm", "summarize"),
    ),
}


def tables(metrics: Path) -> str:
    """A system that hasn't been scored keeps only its published row."""
    parts = []
    for title, (columns, *lines) in TABLES.items():
        rows = [["System", "Figures", *columns.values()], ["---"] * (len(columns) + 2)]
        for label, published, file, name in lines:
            if published:
                cells = ("" if value is None else f"{value:.2f}" for value in published)
                rows.append([label, "published", *cells])
            if (path := metrics / f"{file}.json").is_file():
                [systems] = json.loads(path.read_bytes()).values()
                if row := systems.get(name):
                    cells = (_cell(row, column) for column in columns)
                    rows.append([label, f"measured on {row['texts']:,}", *cells])
        if len(rows) > 2:
            parts.append(f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    return "\n".join(parts)


def _cell(row: Row, column: str) -> str:
    def shown(value: float) -> str:
        return f"{value:.3f}" if column == "tau" else f"{100 * value:.1f}"

    interval = row.get(f"{column}_interval") if column in ("tau", "shuffled") else None
    return shown(row[column]) + (" ({} to {})".format(*map(shown, interval)) if interval else "")
