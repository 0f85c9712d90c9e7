"""Fork dbt's process from one that has imported it, which saves a third of a small build.

Only builds that start in a test's own process are forked, and only on Linux.
"""

import atexit
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from warehouse.building import dbt_process

CAN_FORK = sys.platform == "linux"
_PRELOADED = [
    *("dbt.cli.main", "dbt.task.build", "dbt.adapters.duckdb"),
    *("udfs.plugin", "ingest.plugin", "warehouse.plugin", __name__),
]


class Forking:
    """Stands in for the module `subprocess`, in `warehouse.building.dbt_run`."""

    PIPE = subprocess.PIPE

    def __init__(self):
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(_PRELOADED)

    def run(self, command, cwd, stdout, encoding, env):
        arguments = command[command.index(dbt_process.__name__) + 1 :]
        with tempfile.NamedTemporaryFile() as output:
            process = self._context.Process(target=_dbt, args=(arguments, cwd, env, output.name))
            process.start()
            process.join()
            printed = Path(output.name).read_text(encoding=encoding)
        assert "Traceback" not in printed, printed[-4000:]
        if stdout is None:
            click.echo(printed, nl=False)
        return subprocess.CompletedProcess(command, process.exitcode, stdout and printed)


def _dbt(arguments, folder, environment, output):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with Path(output).open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv[1:] = arguments
    try:
        dbt_process.main()
    finally:
        atexit._run_exitfuncs()  # which a forked process skips
