"""Refuse a question whose answers are of another kind than it is."""

from ingest.storage.store import Connection
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, Quantity

_KINDS = """
    select quantity_id, coalesce(kind, 'number'), min(import_id)
    from raw.responses semi join raw.active_imports using (import_id)
    where is_answered group by all order by all
"""


def refuse_other_kinds(connection: Connection, study: StudyFolder) -> None:
    """A probability is no set of quantiles, so neither can stand for the other."""
    for stored_id, kind, import_id in connection.sql(_KINDS).fetchall():
        quantity = study.quantities.get(study.ids[Quantity].get(stored_id, ""))
        if quantity and quantity.kind != kind:
            answers = "probabilities" if kind == EVENT else "quantiles"
            raise StudyError(
                f"{study.path_of(Quantity)}, {quantity.id}: kind is {quantity.kind}, but its "
                f"answers in import {import_id} are {answers}. An answered question keeps its "
                f"kind. Make it {kind}, and give the {quantity.kind} a new id."
            )
