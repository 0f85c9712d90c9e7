"""Give stored answers the `asked_at` that a table has since corrected.

A row is known by its numbers, so a corrected date alone adds no answer. Raw rows never change.
The import that holds the row is therefore retracted, and stored again with the new date.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from ingest.storage import retractions
from ingest.storage.attributes import key_of
from ingest.storage.loader import Line, text_hash
from ingest.storage.store import Connection, append, next_import_id, transaction
from warehouse.study.attributes import ANSWERS, HUB, Attribute
from warehouse.study.folder import StudyFolder

Dates = dict[int, dict[int, str]]  # by import and line
_STORED = """
    select
        import_id, line_number, condition, model_id, quantity_id, run_index, persona_id,
        sha256(record ->> 'raw_response')[:32], record ->> 'asked_at'
    from raw.responses inner join raw.active_imports using (import_id)
    where origin = 'table' and is_answered and import_id < ?
"""


def redate(connection: Connection, study: StudyFolder, lines: Iterable[Line], before: int) -> int:
    """Take these lines' dates for the same answers in earlier imports. Return how many changed."""
    dates = _corrected_dates(connection, study, lines, before)
    for number, by_line in dates.items():
        earlier = retractions.numbered(connection, number)
        attributes = _unrevised_attributes(connection, study, number)
        retractions.decide(connection, study, [earlier], "retract")
        try:
            with transaction(connection):
                _store_again(connection, earlier, by_line, attributes)
        except BaseException:
            retractions.decide(connection, study, [earlier], "restore")
            raise
    return sum(map(len, dates.values()))


def _corrected_dates(
    connection: Connection, study: StudyFolder, lines: Iterable[Line], before: int
) -> Dates:
    stored = {}
    rows = connection.execute(_STORED, [before]).fetchall()
    for number, line_number, *cell, run_index, persona_id, digest, asked_at in rows:
        stored[study.present_cell(*cell), run_index, persona_id, digest] = (
            number,
            line_number,
            asked_at,
        )
    dates: Dates = defaultdict(dict)
    for line in lines:
        fields = json.loads(line.columns["record"])
        cell_now = study.present_cell(str(line.place.condition), *line.cell)
        slot = fields["run_index"], fields.get("persona_id")
        found = stored.get((cell_now, *slot, text_hash(fields["raw_response"] or "")))
        if found and fields.get("asked_at", found[2]) != found[2]:
            dates[found[0]][found[1]] = fields["asked_at"]
    return dates


def _unrevised_attributes(connection: Connection, study: StudyFolder, number: int) -> list[int]:
    """Return the lines of an import's attributes that could be said again to no effect."""
    rows = connection.execute(
        f"select import_id, line_number, {', '.join(Attribute._fields)} from raw.attributes "
        "semi join raw.active_imports using (import_id) where import_id >= ?",
        [number],
    ).fetchall()
    said = [(import_id, line, Attribute(*rest)) for import_id, line, *rest in rows]
    revised = {
        key_of(study, each)
        for import_id, _, each in said
        if import_id > number and each.given_by != HUB
        if each.given_by == ANSWERS or each.text is None
    }
    return [line for n, line, each in said if n == number and key_of(study, each) not in revised]


def _store_again(
    connection: Connection,
    earlier: retractions.Import,
    dates: dict[int, str],
    attributes: list[int],
) -> None:
    ids = {"old": earlier.import_id, "new": next_import_id(connection)}
    about = {"origin": earlier.origin, "source": earlier.source}
    now = datetime.now(UTC).replace(tzinfo=None)
    append(connection, "imports", [{"import_id": ids["new"], "imported_at": now} | about])
    connection.execute(
        """
        insert into raw.responses
        select responses.* replace (
            $new as import_id,
            if(asked_at is null, record, json_merge_patch(record, {asked_at: asked_at})) as record
        )
        from raw.responses
        left join (
            select unnest($lines::integer[]) as line_number, unnest($dates::varchar[]) as asked_at
        ) using (line_number)
        where import_id = $old
        """,
        ids | {"lines": list(dates), "dates": list(dates.values())},
    )
    copied = "select * replace ($new as import_id) from raw.{} where import_id = $old"
    connection.execute(f"insert into raw.descriptions {copied.format('descriptions')}", ids)
    connection.execute(
        f"insert into raw.attributes {copied.format('attributes')} "
        "and list_contains($lines::integer[], line_number)",
        ids | {"lines": attributes},
    )
