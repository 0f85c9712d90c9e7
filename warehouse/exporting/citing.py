"""Write the facts for a manuscript to cite by name, and point out the names that are no fact's."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import duckdb

from warehouse.exporting.formats import markdown_text, one_line
from warehouse.exporting.latex_text import escape, spell_out
from warehouse.exporting.layouts import SYNTHETIC, Row
from warehouse.terminal import plain, some

VARIABLES, MACROS = "_variables.yml", "facts-macros.tex"
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_SPELLED = str.maketrans(dict(zip("0123456789", _DIGITS, strict=True)))
_NUMBER = re.compile(r"(-?[0-9][0-9.,]*)(?:e\+?(-?)0*([0-9]+))?(%?)")
_USE_FACT = r"""\newcommand{\beliefsfact}[2]{%
  \expandafter\def\csname fact:\detokenize{#1}\endcsname{#2}}
\newcommand{\usefact}[1]{\ifcsname fact:\detokenize{#1}\endcsname
  \csname fact:\detokenize{#1}\expandafter\endcsname\else
  \PackageError{beliefs}{There is no fact `\detokenize{#1}'.\MessageBreak
  exports/facts.csv lists the main names. If yours is right,\MessageBreak
  add it to claims.csv and build again}{}\fi}
"""
_UNKNOWN = """
    with cited as (
        select 'claims.csv' as file, fact_id as name from seeds.claims
        union
        select 'findings.csv', trim(unnest(regexp_extract_all(sentence, '[{]([^{}]+)[}]', 1)))
        from seeds.findings
    )
    select file, name, max_by(fact_id, (jaro_winkler_similarity(name, fact_id), -fact_order), 3)
    from cited, facts
    where name not in (select fact_id from facts)
    group by file, name order by file, name
"""


def manuscript_files(facts: Sequence[Row], is_synthetic: bool) -> dict[str, str]:
    """Return the text of the files that define the facts for Quarto and for LaTeX, by name."""
    texts = {
        fact["fact_id"]: fact["text_value"] or _number(fact["value"], fact["number_format"])
        for fact in facts
    }
    note = f"The study's facts{f', from {SYNTHETIC} data' if is_synthetic else ''}."
    return {VARIABLES: f"# {note}\n{to_variables(texts)}", MACROS: f"% {note}\n{to_macros(texts)}"}


def _number(value: float, number_format: str) -> str:
    """Round away the noise of arithmetic first, as the tables do."""
    return format(float(f"{value:.12g}") + 0.0, number_format)


def to_variables(texts: Mapping[str, str]) -> str:
    """Name each fact by its words. Quarto reads the values as Markdown.

    Names that differ only in punctuation each end in a hash of the whole name.

    >>> print(to_variables({"skill:gpt-4.1": "0.8", "n:+1": "2", "n:-1": "3"}), end="")
    skill_gpt_4_1: "0.8"
    n_1_1058c4: "2" # n:+1
    n_1_699034: "3" # n:-1
    """
    names = {key: "_".join(re.findall(r"[^\W_]+", key)).lower() for key in texts}
    n_alike, lines = Counter(names.values()), []
    for key, name in names.items():
        value = json.dumps(markdown_text(texts[key]), ensure_ascii=False)
        if n_alike[name] == 1:
            lines.append(f"{name}: {value}\n")
        else:
            ending = hashlib.sha256(key.encode()).hexdigest()[:6]
            lines.append(f"{name}_{ending}: {value} # {one_line(key)}\n")
    return "".join(lines)


def to_macros(texts: Mapping[str, str]) -> str:
    r"""Define \usefact{NAME}, and a command such as \factNModels where only one fact spells it."""
    commands = {key: _command(key) for key in texts}
    n_alike, lines = Counter(commands.values()), [_USE_FACT]
    for key, command in commands.items():
        value = _latex(texts[key])
        lines.append(f"\\beliefsfact{{{_as_argument(key)}}}{{{value}}}\n")
        if n_alike[command] == 1:
            lines.append(f"\\newcommand{{\\fact{command}}}{{{value}}}\n")
    return "".join(lines)


def _command(key: str) -> str:
    """A command may hold only letters, so digits are spelled out."""
    return "".join(map(str.capitalize, re.findall("[A-Za-z0-9]+", key))).translate(_SPELLED)


def _as_argument(key: str) -> str:
    """Put a backslash before each character that TeX would act on as it reads a name."""
    return re.sub(r"[\\%#{}^]", r"\\\g<0>", one_line(key))


def _latex(text: str) -> str:
    r"""Write a value so that a number looks the same in text and in a formula.

    >>> print(*map(_latex, ["1,200", "-4.5%", "3.2e-07", "GPT-5 & co"]))
    1{,}200 \ensuremath{-4.5}\% \ensuremath{3.2\times10^{-7}} GPT-5 \& co
    """
    if not (found := _NUMBER.fullmatch(text)):
        return escape(spell_out(one_line(text)))
    digits, sign, exponent, percent = found.groups()
    number = digits.replace(",", "{,}") + (rf"\times10^{{{sign}{exponent}}}" if exponent else "")
    if exponent or number.startswith("-"):
        number = rf"\ensuremath{{{number}}}"
    return number + escape(percent)


def unknown_names(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    """Yield a line for each name in the study's files that is no fact's, with the nearest."""
    rows = connection.sql(_UNKNOWN).fetchall()
    lines = [
        f"{file} cites {name}, which is no fact. The nearest are: {'; '.join(nearest)}"
        for file, name, nearest in rows
    ]
    yield from map(plain, some(lines, 5))
    if rows:
        yield (
            'exports/facts.csv lists the main facts, and `beliefs sql "from facts"` all of them. A '
            "figure that the study cannot give, such as an interval over too few questions, is not "
            "among them."
        )
