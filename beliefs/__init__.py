"""Ask language models what they believe about uncertain numbers.

```python
beliefs.ask("How tall is K2?", ["openai/gpt-5.4-mini"], unit="metres").median()
beliefs.open("paper").pool("frisch").ppf(0.95)
```
"""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from beliefs.api import Fit, Pool, Study, StudyError, StudyWarning, ask, open

__all__ = ["Fit", "Pool", "Study", "StudyError", "StudyWarning", "ask", "open"]


def _hidden() -> str | None:
    """Say which of our packages a file of the user's own hides, if any."""
    for package in ("ingest", "udfs", "warehouse"):
        spec = importlib.util.find_spec(package)
        found = Path((spec and spec.origin) or package).resolve()
        if found.parent.parent != Path(__file__).resolve().parent.parent:
            return (
                f"beliefs has a package called {package}, which is hidden by {found}. Rename "
                "that, or start Python in another folder and give beliefs.open the study's path."
            )
    return None


def __getattr__(name: str) -> Any:
    """Load DuckDB and SciPy at first use, so that importing this package stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'beliefs' has no attribute {name!r}")
    if problem := _hidden():
        raise ImportError(problem)
    return getattr(importlib.import_module("beliefs.api"), name)


def __dir__() -> list[str]:
    return __all__
