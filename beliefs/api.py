"""What `import beliefs` offers: one question asked, or a built study with its marts and pools."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import duckdb

from beliefs.marts import Connection, StudyWarning, check_database, open_marts
from beliefs.panel import NO_PRIOR, Panel, find, only_points
from beliefs.priors.events import read_chances
from beliefs.priors.fit import Fit
from beliefs.priors.pool import Pool, read_pools
from beliefs.query import marts_named
from beliefs.relations import copy_of_result
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.folder import StudyFolder

__all__ = ["Fit", "Pool", "Study", "StudyError", "StudyWarning", "ask", "open"]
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
        weights: Literal["equal", "global"] | Mapping[str, float] = "equal",
    ) -> Pool:
        """Pool the runs on a quantity, which is given by its id or a part of its name.

        `where` is SQL on the columns of runs, panel_models and panel_quantities. The round is the
        quantity's last unless given.

        `weights` may give each model's weight, as in {"model-a": 2, "model-b": 1}; the others get
        none. "global" is Cooke's weights. Those look best on the questions that set them, and on
        new questions, in five real sets of answers, never clearly beat "equal".

        A benchmark, such as a market, is left out unless `weights` names it, or `where` selects
        nobody else. The pool's `model_ids` says who is in it.
        """
        panel = Panel(arm, where, weights, round)
        with self._selecting(quantity, panel) as (connection, key, notes):
            if read_chances(connection):
                raise StudyError(
                    f"{key} is answered with chances, so use study.probability({key!r})."
                )
            if only_points(connection):
                raise StudyError(f"{key} has no pool: {NO_PRIOR}")
            pools = read_pools(connection)
        if not pools:
            raise StudyError(f"No runs match for {key}. Check arm, where and weights.")
        _warn(notes)
        return pools[key]

    def probability(
        self,
        event: str,
        *,
        where: str | None = None,
        arm: str = MAIN_ARM,
        round: str | None = None,
        weights: Literal["equal", "global"] | Mapping[str, float] = "equal",
    ) -> Any:
        """Return the mean of the models' probabilities for an event.

        For a question with options, return a dictionary of each option's mean chance. The rest is
        as for `pool`.
        """
        with self._selecting(event, Panel(arm, where, weights, round)) as (connection, key, notes):
            if connection.sql("from selected where point is not null limit 1").fetchall():
                raise StudyError(f"{key} is a number, so use study.pool({key!r}).")
            found = read_chances(connection)
        if not found:
            raise StudyError(f"No runs match for {key}. Check arm, where and weights.")
        _warn(notes)
        return found[key].get(None, found[key])

    @contextmanager
    def _selecting(self, name: str, panel: Panel) -> Iterator[tuple[Connection, str, list[str]]]:
        """Choose a quantity's runs. Yield the connection, its id, and the warnings so far."""
        texts = {"quantity": name, "arm": panel.arm, "round": panel.round, "where": panel.where}
        for argument, text in texts.items():
            if not (isinstance(text, str) or (text is None and argument in ("round", "where"))):
                raise StudyError(
                    f"{argument} should be one piece of text, not {text!r}. Make a pool for each, "
                    "or pool any runs together with pooled_quantile in study.sql."
                )
        notes: list[str] = []
        with open_marts(self._files, panel.marts, notes.append) as connection:
            key = find(connection, "quantity", name)["quantity_id"]
            panel.select(connection, [key])
            yield connection, key, notes

    @property
    def _files(self) -> StudyFolder:
        """Read afresh each time, since they may have been edited."""
        return StudyFolder(self.folder)

    def __repr__(self) -> str:
        return f"beliefs.open({str(self.folder)!r})"


def open(folder: str | os.PathLike[str] = ".") -> Study:
    """Open the built study in a folder."""
    return Study(folder)


def ask(
    question: str,
    models: str | Sequence[str],
    *,
    unit: str | None = None,
    scale: Literal["linear", "log", "count"] | None = None,
    runs: int | None = None,
    folder: str | os.PathLike[str] | None = None,
    yes: bool = False,
) -> Pool:
    """Ask models for one uncertain number, as `beliefs ask` does, and return their pool.

    It shows the cost and asks before it spends, unless `yes` is true. The answers are kept as a
    study in `folder`, or else in one named after the question, so a second call buys none again.
    """
    from beliefs import asking

    names = [models] if isinstance(models, str) else list(models)
    place = None if folder is None else Path(folder).expanduser()
    asked = asking.ask(question, names, unit, scale, runs, place, yes)
    return Study(asked.study.folder).pool(asked.quantity_id, where=asked.panel.where)


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note[0].upper() + note[1:], StudyWarning, stacklevel=3)
