"""The process in which `beliefs build` runs dbt, set up so that dbt wastes less time."""

import atexit
import contextlib
import gc
import marshal
import os
import sys
from importlib.metadata import version
from pathlib import Path
from types import CodeType
from typing import Any

from warehouse.files import replacing

TEMPLATES = "BELIEFS_TEMPLATES"  # a variable: the file that keeps compiled templates


class _WithoutPandas:
    """PyArrow takes time to import pandas if it finds it, and nothing here uses it."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def keep_compiled_templates(path: Path) -> None:
    """Compile each Jinja text once for all builds, and not once in each.

    Jinja's own cache serves only templates that a loader finds, and dbt gives it strings.
    """
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    known: dict[tuple[str, str], CodeType] = {}
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError):
        known = marshal.loads(path.read_bytes())
    n_known, compile_afresh = len(known), MacroFuzzEnvironment.compile

    def compile_once(environment: MacroFuzzEnvironment, source: str) -> CodeType:
        key = type(environment).__name__, source
        if key not in known:
            known[key] = compile_afresh(environment, source)
        return known[key]

    def save() -> None:
        if len(known) > n_known:
            with contextlib.suppress(OSError):  # which costs time and nothing else
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as draft:
                    draft.write_bytes(marshal.dumps(known))

    MacroFuzzEnvironment.compile = compile_once  # type: ignore[method-assign, assignment]
    atexit.register(save)


def main() -> None:
    # dbt makes millions of objects and frees few, so looking for garbage wastes its time.
    gc.disable()
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, _WithoutPandas)
    if name := os.environ.get(TEMPLATES):
        makers = [sys.implementation.cache_tag, version("jinja2"), version("dbt-common")]
        keep_compiled_templates(Path("-".join([name, *makers])))
    callbacks = []
    if sys.stderr.isatty() and "--quiet" in sys.argv:
        from warehouse.building.progress import Progress

        callbacks.append(Progress())
    from dbt.cli.main import cli

    cli(obj={"callbacks": callbacks}, prog_name="dbt")


if __name__ == "__main__":
    main()
