"""Work out the kind of each question in a table of replies or of options."""

from collections import defaultdict
from collections.abc import Iterable

from ingest.readers.tables.truths_table import Found, Kind
from ingest.storage.kinds import OPTIONS_FOUND, PICKS_FOUND
from udfs.options import YES_OR_NO, option_key
from udfs.patterns import Pattern
from warehouse.study import forms
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import CHOICE, EVENT, NUMBER, check_options
from warehouse.study.sheets import Row, Sheet, is_blank

_LIST_THEM = "Give the question a row in quantities.csv, with its kind and its options."


def of_replies(study: StudyFolder, sheet: Sheet, row: Row, key: str, condition: str) -> Kind:
    """Return the kind of a reply's question. A new question is of the kind of its pattern."""
    if known := study.quantity_of(key):
        return Kind(known.kind, known.option_names)
    typed = forms.setting(study, forms.arm_of(study, condition), "reply_pattern")
    if typed and Pattern(typed).is_for_picks:
        raise sheet.error(row, f"replies do not list the options of {key}. {_LIST_THEM}")
    return Kind(EVENT if typed and Pattern(typed).is_for_events else NUMBER)


def of_options(
    study: StudyFolder,
    sheet: Sheet,
    named: Iterable[tuple[Row, str, str]],
    is_picks: bool,
    found: Found,
) -> dict[str, Kind]:
    """Return the kinds, from rows that each come with a question and an option.

    The options of a new question are added to `found`, in the order in which they come.
    """
    names: dict[str, dict[str, str]] = defaultdict(dict)
    rows: dict[str, Row] = {}
    for row, key, name in named:
        if not (name or is_picks):
            raise sheet.error(row, "option is empty. Fill it in, or delete the row.")
        rows.setdefault(key, row)
        if name and not (is_picks and is_blank(name) and option_key(name) != "none"):
            names[key].setdefault(option_key(name), name)

    kinds = {}
    for key, row in rows.items():
        known = study.quantity_of(key)
        is_event = known.is_event if known else names[key].keys() <= {*YES_OR_NO}
        if is_picks and is_event:
            kinds[key] = Kind(EVENT, YES_OR_NO)
        elif known:
            kinds[key] = Kind(
                known.kind if known.options else CHOICE, known.option_names or YES_OR_NO
            )
        else:
            kinds[key] = Kind(PICKS_FOUND if is_picks else OPTIONS_FOUND)
            earlier = found.get(key, {})
            found[key] = earlier | names[key] | earlier
            try:
                check_options(list(found[key].values()))
            except ValueError as error:
                raise sheet.error(row, f"for {key}, {error}. {_LIST_THEM}") from None
    return kinds
