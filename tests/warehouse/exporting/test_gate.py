import pytest

from warehouse.exporting.gate import Gate

PARENTS = {
    "base": ["source"],
    "left": ["base"],
    "right": ["base"],
    "test_base": ["base"],
    "test_left": ["left"],
}
NODES = {
    name: {"resource_type": "test" if "test" in name else "model", "depends_on": {"nodes": parents}}
    for name, parents in PARENTS.items()
}


@pytest.mark.parametrize(
    ("changes", "verdicts"),
    [
        ({"test_base": "warn"}, ("passed", "passed")),
        ({"test_left": "fail"}, ("failed", "passed")),
        ({"base": "error"}, ("failed", "failed")),
        ({"base": None}, ("unselected", "unselected")),
    ],
)
def test_a_mart_passes_only_with_all_that_feeds_it(changes, verdicts):
    gate = Gate(NODES, dict.fromkeys(NODES, "success") | changes)
    assert (gate.verdict("left"), gate.verdict("right")) == verdicts


def test_a_test_is_missed_only_if_it_could_have_run():
    nodes = NODES | {
        "test_both": {"resource_type": "test", "depends_on": {"nodes": ["left", "right"]}}
    }
    ran = dict.fromkeys(["base", "left", "test_base", "test_left"], "success")
    assert Gate(nodes, ran).verdict("left") == "passed"
    assert Gate(nodes, ran | {"right": "success"}).verdict("left") == "unselected"
