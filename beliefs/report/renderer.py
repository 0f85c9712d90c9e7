"""Check that the JavaScript engine that draws the figures can start."""

import subprocess
import sys

from warehouse.errors import StudyError


def check_renderer() -> None:
    """It reserves far more addresses than it uses, and aborts its process if it may not."""
    if sys.platform == "win32":
        return
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return
    trial = "import vl_convert; vl_convert.vegalite_to_svg({'mark': 'point'})"
    if subprocess.run([sys.executable, "-P", "-c", trial], capture_output=True).returncode:
        raise StudyError(
            "The report's figures cannot be drawn under this limit on virtual memory (ulimit -v). "
            "Lift it, or copy the study to another computer and run `beliefs report` there."
        )
