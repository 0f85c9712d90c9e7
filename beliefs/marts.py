"""Open a study's marts for reading, and select runs from them."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import duckdb

from ingest.opening import open_store
from warehouse.database import DatabaseBusyError, connect
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study import Study

Connection = duckdb.DuckDBPyConnection


def check_database(study: Study) -> None:
    """Make sure that there is a database, and load any spooled replies if it is free."""
    if any(study.spool.glob("*.spool")):
        with contextlib.suppress(DatabaseBusyError), open_store(study.database, wait=False):
            pass
    if not study.database.exists():
        raise StudyError(
            "The study has no database yet. Fill it with `beliefs elicit`, `beliefs import` or "
            "`beliefs reproduce`, and run `beliefs build`."
        )


@contextlib.contextmanager
def open_marts(study: Study) -> Iterator[Connection]:
    check_database(study)
    with connect(study.database, read_only=True) as connection:
        try:
            yield connection
        except duckdb.CatalogException as error:
            cause = str(error).splitlines()[0]
            raise StudyError(f"The marts are not built. Run `beliefs build`. ({cause})") from None


@dataclass(frozen=True)
class Panel:
    """Whose runs to pool. `where` is the user's own SQL, on columns of runs and panel_models."""

    arm: str = MAIN_ARM
    where: str | None = None
    weights: str = "equal"

    def select(self, connection: Connection) -> None:
        """Make the table `selected`, in which a model's weight is shared among its usable runs."""
        weight = "1"
        if self.weights != "equal":
            column = f"{self.weights}_weight"
            known = f"from expert_weights where is_headline and {column} is not null"
            if not connection.sql(known).fetchall():
                raise StudyError(
                    f"--weights {self.weights} needs answers on quantities of the headline set "
                    "that have a true_value. Add some to quantities.csv, elicit and build."
                )
            weight = f"coalesce((select {column} {known} and model_id = chosen.model_id), 0)"
        runs = connection.sql("from runs inner join panel_models using (model_id)")
        try:
            connection.register("chosen", runs.filter(self.where or "true"))
            connection.execute(
                "create temp table selected as select * exclude (response_text), "
                f"{weight} / count(knots) over (partition by model_id, quantity_id) as weight "
                "from chosen where arm = ?",
                [self.arm],
            )
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise StudyError(
                f"--where: {str(error).splitlines()[0]} It may use the columns of runs and "
                "panel_models, as in --where \"is_frontier and country = 'US'\"."
            ) from None
