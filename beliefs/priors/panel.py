"""Choose whose runs to pool, and with what weights."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import duckdb

from beliefs.marts import CORE, Connection
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM, WEIGHTS
from warehouse.terminal import plain, some

# A label may be called `group`, which SQL reserves. Text in quotes is left alone.
_QUOTED_OR_WORD = re.compile(r"""'[^']*'|"[^"]*"|\b(\w+)\b(?!\s+by\b)""", re.IGNORECASE)


@dataclass(frozen=True)
class Panel:
    """`where` is the user's own SQL, on the columns of runs, panel_models and panel_quantities."""

    arm: str = MAIN_ARM
    where: str | None = None
    weights: str | Mapping[str, float] = "equal"  # or the user's own, by model
    round: str | None = None  # the latest that the arm has answers in, unless given

    @property
    def marts(self) -> tuple[str, ...]:
        return (*CORE, "expert_weights") if self.has_cookes_weights else CORE

    @property
    def has_cookes_weights(self) -> bool:
        return isinstance(self.weights, str) and self.weights != "equal"

    def rounds(self, connection: Connection) -> dict[str, str]:
        """Return the arm's full name in each round in which it has answers, in order."""
        query = """
            select level, arm from arm_factors semi join cells using (arm)
            where factor = 'round' and base_arm = ? order by level_order
        """
        return dict(connection.execute(query, [self.arm]).fetchall())

    def select(self, connection: Connection, quantity_ids: Sequence[str] = ()) -> str:
        """Make the table `selected`, in which a model's weight is shared among its usable runs.

        It has all quantities, unless some are given. Return the arm and the round, in words.
        """
        rounds, arm, words = self.rounds(connection), self.arm, f"arm {self.arm}"
        if rounds or self.round:
            wanted = (self.round or list(rounds)[-1]).casefold()
            if not (name := next((key for key in rounds if key.casefold() == wanted), None)):
                raise StudyError(
                    f"The arm {arm} has no answers in a round {self.round}. "
                    f"Its rounds are: {', '.join(rounds) or 'none'}."
                )
            arm, words = rounds[name], f"{words}, round {name}{' (the latest)' * (not self.round)}"
        query = f"""
            create or replace temp table selected as
            select *, {self._weight(connection)}
                / count(belief) over (partition by model_id, quantity_id) as weight
            from (
                select runs.* exclude (response_text), panel_models.model_name
                from runs
                inner join panel_models using (model_id)
                inner join panel_quantities using (quantity_id)
                where runs.arm = $arm and ({self._condition(connection)}\n)
                    and (len($ids::varchar[]) = 0 or list_contains($ids::varchar[], quantity_id))
            ) as chosen
        """
        try:
            connection.execute(query, {"arm": arm, "ids": list(quantity_ids)})
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            if not self.where:
                raise
            raise StudyError(
                f"--where: {str(error).splitlines()[0]} It may use the columns of runs, "
                "panel_models and panel_quantities, as in --where \"country = 'US'\"."
            ) from None
        return words

    def _condition(self, connection: Connection) -> str:
        reserved = connection.sql(
            "select column_name from duckdb_columns() inner join duckdb_keywords() "
            "on column_name = keyword_name where keyword_category = 'reserved' "
            "and table_name in ('panel_models', 'panel_quantities')"
        ).fetchall()
        return _QUOTED_OR_WORD.sub(
            lambda word: f'"{word[0]}"' if (word[0].lower(),) in reserved else word[0],
            self.where or "true",
        )

    def _weight(self, connection: Connection) -> str:
        if hasattr(self.weights, "items"):  # which a pandas Series has too
            return _own_weight(connection, dict(self.weights.items()))
        if not isinstance(self.weights, str) or self.weights not in WEIGHTS:
            raise StudyError(
                f"weights should be one of {', '.join(WEIGHTS)}, or give each model's weight, as "
                "in {'model-a': 2, 'model-b': 1}."
            )
        if self.weights == "equal":
            return "1"
        column = f"{self.weights}_weight"
        known = f"from expert_weights where is_headline and {column} is not null"
        if not connection.sql(known).fetchall():
            raise StudyError(
                f"--weights {self.weights} needs answers on quantities of the headline set "
                "that have a true_value. Add some to quantities.csv, elicit and build."
            )
        return f"coalesce((select {column} {known} and model_id = chosen.model_id), 0)"


def _own_weight(connection: Connection, given: Mapping[str, float]) -> str:
    """Return the SQL for a model's weight. One that is not named gets none."""
    weights: dict[str, float] = {}
    for name, weight in given.items():
        if not (isinstance(weight, Real | Decimal) and 0 <= float(weight) < math.inf):
            raise StudyError(f"The weight of {name} should be a number from 0, not {weight!r}.")
        if (key := find(connection, "model", str(name))["model_id"]) in weights:
            raise StudyError(f"weights names the model {key} twice. Keep one.")
        weights[key] = float(weight)
    connection.execute(
        "create or replace temp table own_weights as "
        "select unnest(?::varchar[]) as model_id, unnest(?::double[]) as weight",
        [list(weights), list(weights.values())],
    )
    return "coalesce((select weight from own_weights where model_id = chosen.model_id), 0)"


def find(connection: Connection, kind: str, text: str) -> dict[str, Any]:
    """Find a model or quantity by its id or name, or by a part of either that only it has."""
    rows = fetch(connection, f"from panel_{'models' if kind == 'model' else 'quantities'}")
    names = [(row[f"{kind}_id"].casefold(), row[f"{kind}_name"].casefold()) for row in rows]
    wanted = text.casefold()
    misses = [
        [wanted == key, wanted == name, wanted in f"{key}\n{name}", True].index(True)
        for key, name in names
    ]
    best = min([*misses, 2])
    matches = [row for row, miss in zip(rows, misses, strict=True) if miss == best]
    if len(matches) == 1:
        return matches[0]
    listed = some([f"{row[f'{kind}_id']}: {row[f'{kind}_name']}" for row in matches or rows], 40)
    heading = f"{'More than one' if matches else 'No'} {kind} matches {text!r}. Choose from:"
    raise StudyError(plain("\n  ".join([heading, *listed])))
