"""What has moved still imports from where it was released."""

import importlib

import pytest

from tests.support import run
from warehouse.moved import MOVES


@pytest.mark.parametrize("old", MOVES)
def test_each_move_leads_to_the_same_object(old):
    module = importlib.import_module(old)
    for name, new in MOVES[old].items():
        place, _, new_name = new.partition(":")
        target = importlib.import_module(place)
        pairs = [(name, new_name)] if name else [(n, n) for n in vars(target) if n[0] != "_"]
        for before, after in pairs:
            if name or before not in MOVES[old]:
                assert getattr(module, before) is getattr(target, after)
    assert not hasattr(module, "never_released")


@pytest.mark.parametrize(
    "script",
    [
        "from beliefs.diff import *; from beliefs.panel import Panel as found",
        "from ingest import spool; found = spool.Writer",
        "import warehouse.builds; found = warehouse.builds.Inputs",
        "from warehouse.study import Study as found",
        "from warehouse.sheets import *; found = Sheet",
    ],
)
def test_a_released_import_works_as_a_programs_first(script, tmp_path):
    assert "<class" in run("python", "-c", f"{script}; print(found)", cwd=tmp_path)
