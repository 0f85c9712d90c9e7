"""Act out how Windows treats a file that another program has open.

Excel shares a CSV file for reading only, so it cannot be renamed, replaced or deleted. DuckDB
shares nothing of a database that it has open for writing (`LocalFileSystem::OpenFile`).
"""

import errno
import os
import sys
from pathlib import Path

import pytest

IN_USE = "另一个程序正在使用此文件，进程无法访问。"  # error 32, on a Chinese system
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or limits")


def open_in_excel(file, patch):
    def refusing(function):
        def call(*paths, **options):
            if any(Path(path).resolve() == Path(file).resolve() for path in paths):
                raise PermissionError(errno.EACCES, IN_USE, str(paths[0]), None, str(paths[-1]))
            return function(*paths, **options)

        return call

    for name in ("rename", "replace", "unlink"):
        patch(os, name, refusing(getattr(os, name)))


def lock_message(database, holder=None):
    """DuckDB's error. The system's words end in a line break, and a holder is not always found."""
    found = f"\nFile is already open in \n{holder} (PID 3528)" if holder else ""
    return f'IO Error: Cannot open file "C:\\Users\\李\\{database.name}": {IN_USE}\r\n{found}'
