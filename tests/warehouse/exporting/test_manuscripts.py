"""The tables that are meant for readers: LaTeX, compiled for real, and Markdown."""

import random
import re
import shutil
import string
import subprocess

import pytest

from tests.support import read_csv, read_markdown, skip, write_lines
from warehouse.exporting.citing import to_macros
from warehouse.exporting.latex import to_latex
from warehouse.exporting.latex_text import unset_in
from warehouse.exporting.layouts import Printed, Text


def compile_tables(folder, *after, size="12pt"):
    """Set every .tex file of a folder in a 6.5 by 9 inch block, with booktabs alone."""
    if not shutil.which("pdflatex"):
        skip("needs pdflatex, with booktabs")
    inputs = [rf"\input{{{file.name}}}\clearpage" for file in sorted(folder.glob("*.tex"))]
    start = (
        rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}\textwidth=6.5in\textheight=9in"
    )
    write_lines(folder / "main.ltx", start, r"\begin{document}", *inputs, *after, r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "main.ltx"]
    result = subprocess.run(command, cwd=folder, capture_output=True, input=b"")
    assert result.returncode == 0, result.stdout[-1500:]
    log = (folder / "main.log").read_text(errors="replace")
    assert re.findall(r"(?:Overfull|Float too large|Missing character).*\n.*", log) == []
    return (folder / "main.aux").read_text(errors="replace")


@pytest.mark.parametrize("name", ["hostile", "paper", "demo"])
def test_every_latex_table_fits_the_page_and_has_a_label(request, tmp_path, name):
    exports = request.getfixturevalue(name) / "exports"
    for file in exports.glob("*.tex"):
        shutil.copy(file, tmp_path)
    macros = re.findall(r"newcommand\{(\\fact\w+)\}", (tmp_path / "facts-macros.tex").read_text())
    assert r"\factNModels" in macros
    labels = re.findall(
        r"newlabel\{tab:(.*?)\}", compile_tables(tmp_path, *(f"{m}\\par" for m in macros))
    )
    assert sorted(f"{label}.csv" for label in labels) == sorted(
        row["file"] for row in read_csv(exports / "index.csv")
    )


def test_tables_of_any_shape_fit_and_lose_no_row(tmp_path):
    rng = random.Random(0)

    def text(most):
        letters = rng.choice([string.ascii_letters + "     ", "WM", "il ", string.printable])
        return Text("".join(rng.choices(letters, k=rng.randint(0, most))))

    for number, (n_columns, n_rows, most) in enumerate(
        [(1, 3, 5000), (40, 3, 30), (3, 4000, 8), (9, 40, 200), (2, 30, 2000), (14, 70, 12)]
    ):
        rows = [[f"r{row}r", *(text(most) for _ in range(n_columns))] for row in range(n_rows)]
        table = Printed([text(60) for _ in rows[0]], rows)
        latex = to_latex(table, text(300), text(1000), f"t{number}")
        assert len(set(re.findall(r"(?m)^r\d+r &", latex))) == n_rows
        (tmp_path / f"t{number}.tex").write_text(latex)
    compile_tables(tmp_path)


@pytest.mark.parametrize("name", ["paper", "demo", "small"])
def test_headings_are_words_and_no_number_has_nine_decimals(request, name):
    for file in (request.getfixturevalue(name) / "exports").glob("[a-z]*.md"):
        header, *rows = read_markdown(file.read_text())
        assert not re.search("_", " ".join(header)), file
        assert not re.search(r"\.\d{9}", str(rows)), file
        assert len(rows) == min(len(read_csv(file.with_suffix(".csv"))), 500)


def test_a_table_that_is_split_repeats_what_names_a_row():
    rows = [[Text("main"), Text(name), *["0.123456"] * 14, ""] for name in ("ann", "bo")]
    latex = to_latex(Printed(["Arm", "Who", *"abcdefghijklmn", "Remark"], rows), "T", "N", "t")
    assert latex.count("main & ann &") == latex.count(r"\begin{tabular}") > 1
    assert "Remark" not in latex


def test_the_signs_of_science_and_of_european_names_are_set(tmp_path):
    name = Text("CO₂ ΔGDP m⁻² 10⁹ ≠ ∞ ₹ Dąbrowski «x» ⅓ Ω e\u0301")
    table = Printed([name, "n"], [[name, name]])
    latex = to_latex(table, name, name, "t") + to_macros({name: name})
    assert unset_in(latex) == set()
    assert r"CO\textsubscript{2} $\Delta$GDP m\textsuperscript{$-$}²" in latex
    write_lines(tmp_path / "t.tex", latex)
    compile_tables(tmp_path)


def test_every_character_compiles_and_those_that_cannot_be_set_are_known(tmp_path):
    blocks = [range(0xA0, 0x460), range(0x1D00, 0x2300), range(0xFB00, 0xFB07), [0x4E2D, 0x1F600]]
    text = " ".join(chr(code) for block in blocks for code in block)
    rows = [[Text(text[start : start + 30])] for start in range(0, len(text), 30)]
    latex = to_latex(Printed(["中"], rows), "中 Ж", "😀", "t")
    assert unset_in(latex) > set("中Ж😀")
    write_lines(tmp_path / "t.tex", latex)
    compile_tables(tmp_path)
