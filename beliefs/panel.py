"""Choose whose runs to pool, and with what weights."""

import re
from dataclasses import dataclass

import duckdb

from beliefs.marts import CORE, Connection
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM

# A label may be called `group`, which SQL reserves. Text in quotes is left alone.
_QUOTED_OR_WORD = re.compile(r"""'[^']*'|"[^"]*"|\b(\w+)\b(?!\s+by\b)""", re.IGNORECASE)


@dataclass(frozen=True)
class Panel:
    """`where` is the user's own SQL, on the columns of runs, panel_models and panel_quantities."""

    arm: str = MAIN_ARM
    where: str | None = None
    weights: str = "equal"

    @property
    def marts(self) -> tuple[str, ...]:
        return CORE if self.weights == "equal" else (*CORE, "expert_weights")

    def select(self, connection: Connection) -> None:
        """Make the table `selected`, in which a model's weight is shared among its usable runs."""
        query = f"""
            create or replace temp table selected as
            select *, {self._weight(connection)}
                / count(knots) over (partition by model_id, quantity_id) as weight
            from (
                select runs.* exclude (response_text), panel_models.model_name
                from runs
                inner join panel_models using (model_id)
                inner join panel_quantities using (quantity_id)
                where runs.arm = $arm and ({self._condition(connection)}\n)
            ) as chosen
        """
        try:
            connection.execute(query, {"arm": self.arm})
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            if not self.where:
                raise
            raise StudyError(
                f"--where: {str(error).splitlines()[0]} It may use the columns of runs, "
                "panel_models and panel_quantities, as in --where \"country = 'US'\"."
            ) from None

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
