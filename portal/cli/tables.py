"""Plain-text tables for the terminal."""

from collections.abc import Iterable, Sequence


def format_table(rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Return `rows` as left-aligned columns, with `indent` before each line."""
    text_rows = [[str(cell) for cell in row] for row in rows]
    column_widths = [max(map(len, column)) for column in zip(*text_rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, column_widths, strict=True)) for row in text_rows)
    return "\n".join(indent + line.rstrip() for line in lines)


def print_titled_table(title: str, rows: Iterable[Sequence[object]]) -> None:
    print(title, format_table(rows, indent="  "), "", sep="\n", flush=True)
