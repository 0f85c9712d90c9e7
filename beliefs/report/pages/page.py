"""What every page is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from beliefs.report.drawing.plots import Chart


@dataclass(frozen=True)
class Page:
    """`values` are for the template. `figures` are saved as files, and the first matters most."""

    path: str
    template: str
    title: str
    values: Mapping[str, Any] = field(default_factory=dict)
    figures: Sequence[Chart] = ()
