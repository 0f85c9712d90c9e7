"""How `make` finds a Python, tried with stand-ins for the programs on a user's PATH."""

import shutil
import subprocess

import pytest

from tests.support import ROOT, skip
from tests.windows import posix_only

# Makes an environment whose programs do nothing, and notes who made it.
MAKER = """
/bin/mkdir -p .venv/bin; echo {0} > .venv/maker
for name in python uv; do echo '#!/bin/sh' > .venv/bin/$name; /bin/chmod +x .venv/bin/$name; done
"""
TOO_NEW = {"python3": "exit 1"}


@pytest.mark.parametrize("maker", ["python3.12", "uv", None])
@posix_only
def test_an_unsupported_python_is_passed_over(tmp_path, maker):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (programs := tmp_path / "bin").mkdir()
    (programs / "touch").symlink_to(shutil.which("touch"))
    for name, script in (TOO_NEW | ({maker: MAKER.format(maker)} if maker else {})).items():
        (programs / name).write_text(f"#!/bin/sh\n{script}")
        (programs / name).chmod(0o755)
    result = subprocess.run(
        [shutil.which("make") or skip("needs make"), "setup"],
        cwd=tmp_path,
        env={"PATH": str(programs)},
        capture_output=True,
        text=True,
    )
    if maker:
        assert (result.returncode, (tmp_path / ".venv/maker").read_text()) == (0, f"{maker}\n")
    else:
        assert result.returncode
        assert result.stderr.startswith("beliefs needs Python 3.11, 3.12 or 3.13")
