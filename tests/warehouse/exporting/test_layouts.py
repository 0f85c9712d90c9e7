import pytest

from warehouse.exporting.formats import to_csv
from warehouse.exporting.layouts import Column, Layout, fill, in_order


@pytest.mark.parametrize(
    ("template", "x", "text"),
    [
        ("{x:r3}", 0.0625, "0.062"),
        ("{x:r3}", 0.0625 + 1e-15, "0.062"),
        ("{x:r3}", -1e-5, "0.0"),
        ("{x:r4.3f}", 0.00149, "0.002"),
        ("{x!p:.1f}%", 0.412, "41.2%"),
        ("a{x:?*}", True, "a*"),
        ("{x}", False, "no"),
        ("{x:?exact|sampled}", False, "sampled"),
        ("[{x:.2f}]", None, "—"),
        ("{x}", "{x.__class__} {{", "{x.__class__} {{"),
    ],
)
def test_cells_print_as_python_does(template, x, text):
    assert fill(template, {"x": x}) == text


def test_rows_sort_by_the_printed_value_with_nulls_last():
    layout = Layout(
        file="f",
        title="",
        note="",
        order_by=["-x:r1", "name"],
        columns=[Column(header="N", cell="{name}")],
    )
    rows = [
        {"name": name, "x": x} for name, x in [("n", None), ("b", 0.14), ("a", 0.11), ("c", 1.0)]
    ]
    assert [row["name"] for row in in_order(layout, rows, is_paper=False)] == list("cabn")


def test_text_is_no_formula_and_numbers_stay_numbers():
    cells = [fill("{x}", {"x": x}) for x in ("=1+1", "+a", "-a", "@a", -0.5, "a")]
    assert to_csv([cells]) == "'=1+1,'+a,'-a,'@a,-0.5,a\n"
