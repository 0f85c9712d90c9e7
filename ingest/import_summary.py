"""Say what an import stored, what can now be scored, and who can be compared."""

import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from ingest.storage.loader import N_EXAMPLES, Report
from ingest.storage.store import Connection
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.redacting import Redactor
from warehouse.study.registries import Model
from warehouse.terminal import plain, some

_LACKS_LEVELS, _LACKS_MATCH = "missing quantiles", "no match"
_ANSWERED = """
    select quantity_id, list(distinct model_id)
    from raw.responses semi join raw.active_imports using (import_id)
    where is_answered group by quantity_id
"""


def summary(report: Report, study: StudyFolder) -> str:
    known = f" {report.n_known:,} lines were stored already." if report.n_known else ""
    if report.elsewhere:
        known += (
            f" This file went to {'; '.join(sorted(report.elsewhere))}, before the references "
            "changed. If these are new answers, say where they belong with --arm."
        )
    if not report.added:
        return f"Nothing new to import.{known}"
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in report.added.most_common())
    lines = [f"Imported {counts} (arms: {'; '.join(some(sorted(report.arms), 12))}).{known}"]
    if report.unusable:
        why = "; ".join(f"{reason}: {n:,}" for reason, n in report.unusable.most_common())
        lines.append(f"{report.unusable.total():,} of the responses are unusable ({why}).")
        lines += _examples(report, Redactor.of(study))
    if report.unusable[_LACKS_LEVELS] > report.added["responses"] / 2:
        levels = ", ".join(f"{percent:g}" for percent in study.settings.quantiles)
        lines.append(
            f"The study's quantiles are [{levels}]. If the replies state others, set `quantiles` "
            "in study.toml, retract this import with --retract, and import it again."
        )
    if report.unusable[_LACKS_MATCH] > report.added["responses"] / 2:
        lines.append("If they are written otherwise, correct reply_pattern. It rereads them all.")
    return plain("\n".join(lines))


def _examples(report: Report, mask: Redactor) -> Iterator[str]:
    """Quote a few unusable replies: one for each of the commonest reasons, and then more."""
    by_reason = [report.examples[reason] for reason, _ in report.unusable.most_common()]
    in_turns = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*by_reason)))
    for source, line in itertools.islice(in_turns, N_EXAMPLES):
        fields = json.loads(line.columns["record"])
        text = " ".join(mask(fields.get("raw_response") or "").split())
        quoted = f": {text[:200]}{'…' if text[200:] else ''}" if text else ""
        yield f"  {source}, line {line.number} ({line.problem}){quoted}"


def overview(connection: Connection, study: StudyFolder) -> Iterator[str]:
    study = study.with_history(read_history(connection))
    quantities = [each for each in study.quantities.values() if not each.is_excluded]
    n_true = sum(each.truth is not None for each in quantities)
    yield f"{n_true:,} of {len(quantities):,} questions have a true value."
    excluded = {key for key, model in study.models.items() if model.is_excluded}
    answered: dict[str, set[str]] = defaultdict(set)
    for stored, models in connection.sql(_ANSWERED).fetchall():
        present = {study.ids[Model].get(model, model) for model in models} - excluded
        if present and (quantity := study.quantity_of(stored)) and not quantity.is_excluded:
            answered[quantity.id] |= present
    panels = Counter(map(frozenset, answered.values()))
    everyone = frozenset[str]().union(*panels)
    if len(fields := _fields(panels)) > 1:
        examples = ", ".join(some(sorted(min(field) for field in fields), 5))
        yield (
            f"Warning: the {len(everyone):,} respondents fall into {len(fields):,} groups that "
            f"share no question, and so cannot be compared. One of each: {examples}. If they "
            "answered the same questions, look for ids that are spelled differently."
        )
    elif len(everyone) > 1 and len(panels) == 1:
        yield f"The {len(everyone):,} respondents share all {len(answered):,} answered questions."
    elif len(everyone) > 1:
        n_alone = sum(n for panel, n in panels.items() if len(panel) == 1)
        yield (
            f"The {len(everyone):,} respondents all share {panels[everyone]:,} of the "
            f"{len(answered):,} answered questions, and {n_alone:,} have only one respondent."
        )


def _fields(panels: Iterable[Collection[str]]) -> list[set[str]]:
    """Join the respondents whom a chain of shared questions links."""
    fields: list[set[str]] = []
    for panel in panels:
        linked = [field for field in fields if not field.isdisjoint(panel)]
        fields = [field for field in fields if field.isdisjoint(panel)]
        fields.append({*panel}.union(*linked))
    return fields
