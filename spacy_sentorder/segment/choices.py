"""Refuse a setting that is none of its choices."""

from collections.abc import Collection


def check_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"{setting} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value
