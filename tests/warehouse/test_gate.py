import pytest

from warehouse.gate import Gate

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
        ({"test_base": None}, ("unselected", "unselected")),
    ],
)
def test_a_mart_passes_only_with_all_that_feeds_it(changes, verdicts):
    gate = Gate(NODES, dict.fromkeys(NODES, "success") | changes)
    assert (gate.verdict("left"), gate.verdict("right")) == verdicts
