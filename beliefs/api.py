"""What `import beliefs` offers: a built study, its marts and its pools."""

import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import duckdb

from beliefs.marts import StudyWarning, check_database, open_marts
from beliefs.priors.fit import Fit
from beliefs.priors.panel import Panel, find
from beliefs.priors.pool import Pool, Tails, describe_misreadings, read_pools
from beliefs.query import marts_named
from beliefs.relations import copy_of_result
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.folder import StudyFolder

__all__ = ["Fit", "Pool", "Study", "StudyError", "StudyWarning", "open"]
Parameters = Sequence[Any] | Mapping[str, Any]


class Study:
    """A built study. Each call opens its database and closes it again, so builds can go on."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().resolve()
        check_database(self._files)

    def sql(
        self, query: str, parameters: Parameters = (), *, params: Parameters = ()
    ) -> duckdb.DuckDBPyRelation:
        """Run a query, read-only. The relation holds a copy of the result.

        As with `duckdb.sql`, the parameters may be a list or a dictionary, may be given as
        `params`, and the query may name a data frame or a relation that the caller has.
        """
        caller = sys._getframe(1)
        variables = {**caller.f_globals, **caller.f_locals}
        notes: list[str] = []
        with open_marts(self._files, marts_named(query), notes.append) as connection:
            result = copy_of_result(connection, query, parameters or params, variables)
        _warn(notes)
        return result

    def pool(
        self,
        quantity: str,
        *,
        where: str | None = None,
        arm: str = MAIN_ARM,
        round: str | None = None,
        weights: Literal["equal", "global", "optimized"] | Mapping[str, float] = "equal",
        tails: Tails = "normal",
    ) -> Pool:
        """Pool the runs on a quantity, which is given by its id or a part of its name.

        `where` is SQL on the columns of runs, panel_models and panel_quantities. The round is the
        quantity's last unless given. `tails="bounds"` gives the distribution behind the tables,
        whose 90% interval is often wider.

        `weights` may give each model's weight, as in {"model-a": 2, "model-b": 1}; the others get
        none. "global" and "optimized" are Cooke's weights. Those look best on the questions that
        set them, and on new questions, in five real sets of answers, never clearly beat "equal".
        """
        texts = {"quantity": quantity, "arm": arm, "round": round, "where": where}
        for name, text in texts.items():
            if not (isinstance(text, str) or (text is None and name in ("round", "where"))):
                raise StudyError(
                    f"{name} should be one piece of text, not {text!r}. Make a pool for each, or "
                    "pool any runs together with pooled_quantile in study.sql."
                )
        notes: list[str] = []
        panel = Panel(arm, where, weights, round)
        with open_marts(self._files, panel.marts, notes.append) as connection:
            key = find(connection, "quantity", quantity)["quantity_id"]
            panel.select(connection, [key])
            pools = read_pools(connection, tails)
            notes += filter(None, [describe_misreadings(connection, [key])])
        if not pools:
            raise StudyError(f"No runs match for {key}. Check arm, where and weights.")
        _warn(notes)
        return pools[key]

    @property
    def _files(self) -> StudyFolder:
        """Read afresh each time, since they may have been edited."""
        return StudyFolder(self.folder)

    def __repr__(self) -> str:
        return f"beliefs.open({str(self.folder)!r})"


def open(folder: str | os.PathLike[str] = ".") -> Study:
    """Open the built study in a folder."""
    return Study(folder)


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note[0].upper() + note[1:], StudyWarning, stacklevel=3)
