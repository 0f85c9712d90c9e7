"""Write a printed table as LaTeX that fits a text block of 6.5 by 9 inches.

A manuscript needs only booktabs to include one, so neither longtable nor tabularx can do the
fitting. Instead, lengths are estimated from above, in points. A cell that may be too wide is
wrapped, and a table that is still too wide or too long goes on in further floats.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from warehouse.exporting.formats import one_line
from warehouse.exporting.latex_text import BREAK, escape, spell_out
from warehouse.exporting.layouts import Printed

_WIDTH, _HEIGHT, _GAP, _LINE = 466, 625, 7, 9.5
_EM = {8: 8.5, 7: 8.0}  # of Computer Modern, which is wider than Times or Palatino at these sizes
_CAPTION_EM, _CAPTION_LINE = 11.8, 14.5  # in a document set at 12 points
_EMS = {
    **dict.fromkeys("ijl.,:;'![] ", 0.31),
    **dict.fromkeys("ftrsI()-", 0.4),
    **dict.fromkeys("0123456789aceogz/$", 0.5),
    **dict.fromkeys("bdhknpquvxyJS", 0.56),
    **dict.fromkeys("mwABCDEFGHKLNOPQRTUVXYZ%+=", 0.84),
}
_LONGEST_WORD, _MOST_LINES = 20, 30


@dataclass
class _Column:
    """The header comes first among the cells. Widths are in ems."""

    cells: list[str]
    is_text: bool

    def __post_init__(self) -> None:
        self.full = max(map(_ems, self.cells))
        self.width = max(_ems(word) for cell in self.cells for word in _pieces(cell))
        self.body = max(self.width, *map(_ems, self.cells[1:]))
        # A number and its interval stay on one line.
        self.width = max(self.width, min(self.body, 7 if self.is_text else 14))

    def set(self, row: int, em: float) -> tuple[str, int]:
        """Return a cell's LaTeX, and how many lines it may take."""
        text = self.cells[row]
        if _ems(text) <= self.width:
            return escape(text.replace(BREAK, "")), 1
        while (n_lines := _count_lines(text, self.width)) > _MOST_LINES:
            text = text[: len(text) * _MOST_LINES // (n_lines + 1)] + "…"
        ragged = r"\raggedright" if self.is_text else r"\raggedleft"
        box = rf"\parbox[{'t' if row else 'b'}]{{{self.width * em + 0.1:.1f}pt}}"
        return rf"{box}{{{ragged}\strut {escape(text)}\strut}}", n_lines


def to_latex(table: Printed, title: str, note: str, name: str) -> str:
    """Return one or more `table` floats. The first has the caption and the label tab:NAME."""
    title, note = _breakable(title[:400]), _breakable(note[:2500])
    columns = [
        _Column([_breakable(cell) for cell in cells], is_text)
        for *cells, is_text in zip(table.header, *table.rows, table.text_columns, strict=True)
    ]
    columns = [column for column in columns if any(column.cells[1:])] or columns
    size = 8 if _slack(columns, _EM[8]) >= 0 else 7
    caption_lines = _count_lines(f"Table 100: {title}", _WIDTH / _CAPTION_EM)
    room = (_HEIGHT - caption_lines * _CAPTION_LINE - 45) / _LINE
    room -= _count_lines(note, _WIDTH / _EM[size])
    parts = [
        part for group in _groups(columns, _EM[size]) for part in _parts(group, _EM[size], room)
    ]
    floats = []
    for number, part in enumerate(parts, start=1):
        caption = rf"\caption{{{escape(title)}}}\label{{tab:{name}}}"
        heading = caption if number == 1 else rf"Table~\ref{{tab:{name}}}, continued\par"
        lines = [r"\begin{table}", r"\centering", heading, r"\smallskip"]
        lines += [
            rf"\fontsize{{{size}}}{{{_LINE}}}\selectfont\frenchspacing\tabcolsep={_GAP / 2}pt",
            *part,
        ]
        if number == len(parts):
            lines.append(rf"\par\smallskip\raggedright {escape(note)}\par")
        floats += [*lines, r"\end{table}"]
        if number % 12 == 0:  # LaTeX holds only some dozens of floats at a time
            floats.append(r"\clearpage")
    return "\n".join([*floats, ""])


def _slack(columns: Sequence[_Column], em: float) -> float:
    return (_WIDTH - _GAP * (len(columns) - 1)) / em - sum(column.width for column in columns)


def _groups(columns: list[_Column], em: float) -> Iterator[list[_Column]]:
    """Split the columns among floats that each start with the keys, and widen them to fill."""
    n_keys = _count_keys(columns, em)
    rest = columns[n_keys:]
    while True:
        group = [*(_Column(key.cells, key.is_text) for key in columns[:n_keys]), *rest[:1]]
        rest = rest[1:]
        while rest and _slack([*group, rest[0]], em) >= 0:
            group.append(rest.pop(0))
        for goal in ("body", "full"):  # the smallest wants are met first, and headers last
            wanting = sorted(group, key=lambda column: getattr(column, goal) - column.width)
            for place, column in enumerate(wanting):
                share = max(_slack(group, em), 0) / (len(wanting) - place)
                column.width = max(column.width, min(getattr(column, goal), column.width + share))
        yield group
        if not rest:
            return


def _count_keys(columns: list[_Column], em: float) -> int:
    """Count the first columns that it takes to tell the rows apart, as far as there is room."""
    n = 1
    while n + 1 < len(columns):
        keys = list(zip(*(column.cells[1:] for column in columns[:n]), strict=True))
        widest = max(columns[n + 1 :], key=lambda column: column.width)
        if len(set(keys)) == len(keys) or _slack([*columns[: n + 1], widest], em) < 0:
            break
        n += 1
    return n


def _parts(columns: list[_Column], em: float, room: float) -> Iterator[list[str]]:
    """Split the rows among tabulars that each have at most `room` lines."""

    def line(row: int) -> tuple[str, int]:
        cells, heights = zip(*(column.set(row, em) for column in columns), strict=True)
        return " & ".join(cells) + r" \\", max(heights)

    (header, header_height), pages, used = line(0), list[list[str]](), room
    for text, height in map(line, range(1, len(columns[0].cells))):
        if (used := used + height) > room:
            pages.append([])
            used = header_height + height
        pages[-1].append(text)
    alignment = "".join("l" if column.is_text else "r" for column in columns)
    for rows in pages:
        start = [rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule", header, r"\midrule"]
        yield [*start, *rows, r"\bottomrule", r"\end{tabular}"]


@lru_cache(maxsize=8192)  # names recur from row to row
def _breakable(text: str) -> str:
    def broken(word: re.Match[str]) -> str:
        return BREAK.join(re.findall(r"[^._/:,=-]{0,11}.", word[0]))

    return re.sub(rf"\S{{{_LONGEST_WORD},}}", broken, spell_out(one_line(text)))


def _pieces(text: str) -> list[str]:
    return re.split(f"[ {BREAK}]", text)


@lru_cache(maxsize=8192)  # each cell is measured many times
def _ems(text: str) -> float:
    return sum(_EMS.get(character, 1.05) for character in text if character != BREAK)


def _count_lines(text: str, width: float) -> int:
    n_lines, used = 1, -_EMS[" "]
    for length in map(_ems, _pieces(text)):
        if (used := used + _EMS[" "] + length) > width:
            n_lines, used = n_lines + 1, length
    return n_lines
