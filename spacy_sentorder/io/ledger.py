"""A cluster job's count of tries. Its process imports only this, and so starts at once."""

from collections import Counter


class Ledger:
    """Counts the workers that have begun a piece of work and not ended it."""

    def __init__(self) -> None:
        self._begun: Counter[str] = Counter()

    def begin(self, work: str) -> int:
        self._begun[work] += 1
        return self._begun[work]

    def end(self, work: str) -> None:
        del self._begun[work]
