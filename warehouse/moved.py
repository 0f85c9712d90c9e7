"""Let whatever has moved or been renamed still be imported from its released place.

`moved.csv` lists the moves. A row names a whole module, or one thing in it, as `module:name`.
"""

import csv
import importlib
from collections import defaultdict
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

_WHOLE = ""


def _read_moves() -> dict[str, dict[str, str]]:
    """Return the new places by old module, and then by old name."""
    moves: dict[str, dict[str, str]] = defaultdict(dict)
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            module, _, name = row["old"].partition(":")
            moves[module][name] = row["new"]
    return dict(moves)


MOVES = _read_moves()


class Forwarder(MetaPathFinder):
    """Finds the modules that something has left, whether or not their files still exist."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Forwarding(spec.loader, MOVES[name])
        return spec


class _Forwarding(Loader):
    def __init__(self, own: Loader | None, moves: dict[str, str]) -> None:
        self._own, self._moves = own, moves

    def exec_module(self, module: ModuleType) -> None:
        def find(name: str) -> Any:
            if name in self._moves:
                place, _, new_name = self._moves[name].partition(":")
                return getattr(importlib.import_module(place), new_name)
            if _WHOLE in self._moves:
                found = vars(importlib.import_module(self._moves[_WHOLE]))
                if name == "__all__":
                    return [each for each in {*found, *self._moves} if each[:1].isalpha()]
                if name in found and not name.startswith("__"):
                    return found[name]
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find
        if self._own:
            module.__loader__ = self._own  # which tracebacks ask for the source
            self._own.exec_module(module)
