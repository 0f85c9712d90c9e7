"""Write a printed table in each file format, keeping text as text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from warehouse.layouts import Printed, Text

_NUMBER = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?%?")
_MARKDOWN = re.compile(r"[\\`*<>|&${~@^#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]|(?<=\w):(?=//)")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}"},
    **{"[": "{[}", "*": "{*}", "`": "{`}"},  # these would join a line break or a ligature
    **{"−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}$"
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
}
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    """Return CSV in which no text can become a spreadsheet formula, while numbers stay numbers."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows([_defused(cell) for cell in row] for row in rows)
    return output.getvalue()


def _defused(cell: str) -> str:
    is_formula = isinstance(cell, Text) and cell.lstrip().startswith(("=", "+", "-", "@"))
    text = cell.replace("\r\n", "\n").replace("\r", "\n")  # Python would leave a bare \r unquoted
    return f"'{text}" if is_formula and not _NUMBER.fullmatch(cell) else text


def to_markdown(table: Printed, title: str, note: str) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = line("---" if is_text else "--:" for is_text in table.text_columns)
    header, *rows = (line(map(_markdown, row)) for row in [table.header, *table.rows])
    return "\n".join([f"**{_markdown(title)}**", "", header, rule, *rows, "", _markdown(note), ""])


def to_latex(table: Printed, title: str, note: str) -> str:
    """Return a `table` float, which needs the package booktabs."""
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [table.header, *table.rows])
    alignment = "".join("l" if is_text else "r" for is_text in table.text_columns)
    return "\n".join(
        [
            *(r"\begin{table}", r"\centering\footnotesize", rf"\caption{{{_latex(title)}}}"),
            *(rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows),
            *(r"\bottomrule", r"\end{tabular}", rf"\par\smallskip {_latex(note)}", r"\end{table}"),
            "",
        ]
    )


def to_quarto_variables(table: Printed, note: str) -> str:
    """Return YAML that names the second column by the first. Quarto reads values as Markdown."""
    names = _unique("_".join(_words(row[0])).lower() for row in table.rows)
    values = (json.dumps(_markdown(row[1]), ensure_ascii=False) for row in table.rows)
    lines = (f"{name}: {value}\n" for name, value in zip(names, values, strict=True))
    return f"# {_one_line(note)}\n{''.join(lines)}"


def to_latex_macros(table: Printed, note: str) -> str:
    """Return a command for each row. Commands may hold only letters, so digits are spelled out."""
    camels = ("".join(word.capitalize() for word in _words(row[0])) for row in table.rows)
    names = (re.sub(r"\d", lambda digit: _DIGITS[int(digit[0])], name) for name in camels)
    lines = (
        f"\\newcommand{{\\fact{name}}}{{{_latex(row[1])}}}\n"
        for name, row in zip(_unique(names), table.rows, strict=True)
    )
    return f"% {_one_line(note)}\n{''.join(lines)}"


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", text)


def _unique(names: Iterable[str]) -> Iterator[str]:
    """Ids that differ only in punctuation make the same name; later ones get an X for each."""
    seen = set()
    for name in names:
        while name in seen:
            name += "X"
        seen.add(name)
        yield name


def _one_line(text: str) -> str:
    return " ".join(
        "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text).split()
    )


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    escaped = "".join(_LATEX.get(c, c) for c in unicodedata.normalize("NFC", _one_line(text)))
    return re.sub("-(?=-)", "-{}", escaped)
