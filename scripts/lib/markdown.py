"""Prints the measuring scripts' tables."""

from collections.abc import Iterable, Sequence


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column names the row, and the others hold figures."""
    print(f"| {' | '.join(titles)} |")
    print("|---" + "|--:" * (len(titles) - 1) + "|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
