"""Lets a caller follow the encoder through a long text."""

from collections.abc import Callable
from contextvars import ContextVar

on_read: ContextVar[Callable[[int], object] | None] = ContextVar("on_read", default=None)
"""Called after each batch with the number of sentences in it."""
