"""Refuse a question whose answers are of another kind than it is, or have other options."""

from ingest.storage.store import Connection
from udfs.options import option_key
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, NUMBER, ORDERED, WITH_OPTIONS, Quantity

# Of the answers from which --register took the options. Their table does not say whether those
# have an order, and one of picks does not name an option that nobody picked.
OPTIONS_FOUND, PICKS_FOUND = "options", "picks"
_KINDS = f"""
    select
        quantity_id, coalesce(kind, '{NUMBER}'),
        if(kind != '{EVENT}', try((record -> 'options')::varchar[]), null), min(import_id)
    from raw.responses semi join raw.active_imports using (import_id)
    where is_answered group by all order by all
"""


def refuse_other_kinds(connection: Connection, study: StudyFolder) -> None:
    """Check each answered question against its row. A chance depends on all the options."""
    for stored_id, kind, options, import_id in connection.sql(_KINDS).fetchall():
        quantity = study.quantity_of(stored_id)
        if not quantity:
            continue
        place = f"{study.path_of(Quantity)}, {quantity.id}"
        kinds = WITH_OPTIONS if kind in (OPTIONS_FOUND, PICKS_FOUND) else (kind,)
        if quantity.kind not in kinds:
            answers = {EVENT: "probabilities", NUMBER: "quantiles", ORDERED: "for ordered options"}
            raise StudyError(
                f"{place}: kind is {quantity.kind}, but its answers in import {import_id} are "
                f"{answers.get(kind, 'for a choice of options')}. An answered question keeps its "
                f"kind. Make it {' or '.join(kinds)}, and give the {quantity.kind} a new id."
            )
        if options and not _has_options(quantity, kind, options):
            raise StudyError(
                f"{place}: its options have changed since the answers in import {import_id}. An "
                f"answered question keeps its options{' and their order' * (kind == ORDERED)}. "
                f"Make them {';'.join(options)} again, and give the new question a new id."
            )


def _has_options(quantity: Quantity, kind: str, answered: list[str]) -> bool:
    then, now = ([option_key(name) for name in each] for each in (answered, quantity.option_names))
    if kind == PICKS_FOUND:
        return set(then) <= set(now)
    return then == now if kind == ORDERED else set(then) == set(now)
