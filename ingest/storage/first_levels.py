"""Find the level of a factor for the answers that were stored before the study had that factor.

Their stored requests decide. The order of factors.csv only settles what those leave open.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ingest.storage.records import levels_of
from ingest.storage.store import Connection
from udfs.protocols import read_request
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study import forms, templates
from warehouse.study.contents import template_hash
from warehouse.study.factors import without_round
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, Condition
from warehouse.study.registries import NUMBER, Arm, FactorLevel, Model

# One command asks a model with the same settings throughout an arm, so one sample stands for all.
_SAMPLES = """
    with answers as (
        select import_id, condition, model_id, kind, arg_min(record, line_number) as answer
        from raw.responses inner join raw.active_imports using (import_id)
        where
            origin = 'elicit' and list_contains($conditions::varchar[], condition)
            and (record ->> 'failure_class') is null
        group by all
    ),
    requests as (
        select import_id, condition, model_id, arg_min(record, line_number) as request
        from raw.requests semi join answers using (import_id, condition, model_id)
        group by all
    )
    select condition, model_id, kind, answer, request
    from answers inner join requests using (import_id, condition, model_id)
    order by import_id, condition, model_id, kind
"""


@dataclass(frozen=True)
class _Sample:
    """How some answers were asked. A prompt file stands here as the hash of its text."""

    model_id: str
    condition: str
    sent: dict[str, Any]  # without what the study's other rows added or replaced
    usual: dict[str, Any]  # what the model is sent where no level sets anything

    def fits(self, own: Mapping[str, Any], siblings: Sequence[Mapping[str, Any]]) -> bool:
        """Whether all that a level sets was sent, and nothing that only another level sets."""
        if not all(self._has(name, value) for name, value in own.items() if name in self.sent):
            return False
        return not any(
            self._has(name, value) and value != self.usual.get(name)
            for sibling in siblings
            for name, value in sibling.items()
            if name not in own and name != "max_tokens"  # which rises by itself after a cut reply
        )

    def _has(self, name: str, value: Any) -> bool:
        if name == "clarification":
            return f"\n{value}\n" in f"\n{self.sent[name]}\n"
        return bool(self.sent.get(name) == value)


def first_levels(
    connection: Connection,
    study: StudyFolder,
    noted: Mapping[str, str],
    conditions: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Return a level of each factor that some answers lack, or refuse if none fits them.

    `noted` gives the levels that were chosen before. If the database is a colleague's,
    `conditions` gives each of its conditions as this study spells it.
    """
    if conditions is None:
        conditions = {text: text for text in study.history.conditions}
    lacking = {
        factor: {text for text, ours in conditions.items() if _predates(study, ours, factor)}
        for factor in study.factors
    }
    earlier = {text: conditions[text] for texts in lacking.values() for text in texts}
    samples = list(_read_samples(connection, study, earlier)) if earlier else []
    levels = {}
    for factor, texts in lacking.items():
        if texts:
            own = [sample for sample in samples if sample.condition in texts]
            levels[factor] = _choose(study, factor, own, noted.get(factor))
    return levels


def _predates(study: StudyFolder, condition: str, factor: str) -> bool:
    """Whether a condition lacks the factor. One that has lost a row must get that back first."""
    stored, design = json.loads(condition), study.design
    if factor in stored_levels(study, stored):
        return False
    return not without_round(design.levels.lacking(design.present(stored)))


def stored_levels(study: StudyFolder, stored: Condition) -> dict[str, str]:
    """Return the levels that a condition itself names, as they are now spelled."""
    design = study.design
    named = dict(filter(None, (design.levels.find(*pair) for pair in stored.items())))
    # An imported arm such as `tone=dry` names a level once the study has that factor.
    return (design.levels.read(stored[ARM]) or {}) | named


def _choose(study: StudyFolder, factor: str, samples: list[_Sample], noted: str | None) -> str:
    rows = sorted(study.factors[factor], key=lambda row: row.is_excluded)
    settings = {row.level: templates.settings_of(study, row) for row in rows}
    if not samples:  # imported answers have no request, and are taken to have had nothing set
        return noted or next((name for name in settings if not settings[name]), rows[0].level)
    fitting, siblings = list(settings), list(settings.values())
    for sample in samples:
        fitting = [name for name in fitting if sample.fits(settings[name], siblings)]
        if not fitting:
            raise _no_level_fits(study, factor, sample)
    return noted if noted and noted in fitting else fitting[0]


def _no_level_fits(study: StudyFolder, factor: str, sample: _Sample) -> StudyError:
    rows = study.factors[factor]
    varied = " and ".join(sorted({name for row in rows for name in row.changes}))
    fix = f"Add a level that sets nothing, such as the row {factor},none"
    if not all(row.changes for row in rows):
        fix = "Put each model's own settings back in models.csv, as they were when it answered"
    return StudyError(
        f"{study.path_of(FactorLevel)}: the study has answers from before the factor {factor}, "
        f"such as those of {sample.model_id}, and none of its levels has the {varied} that they "
        f"were all asked with. {fix}. To leave those answers out, set is_excluded on their level."
    )


def _read_samples(
    connection: Connection, study: StudyFolder, conditions: Mapping[str, str]
) -> Iterator[_Sample]:
    rows = connection.execute(_SAMPLES, {"conditions": list(conditions)}).fetchall()
    written = {row.arm: row for row in study.read(Arm)}
    main = written.get(MAIN_ARM, Arm(arm=MAIN_ARM))
    for condition, model_id, kind, answer, request in rows:
        stored = json.loads(conditions[condition])
        fields, asked = json.loads(answer), read_request(request)
        prompt = "event_prompt" if kind else "prompt"
        sent = vars(asked.protocol) | {
            "max_tokens": asked.max_tokens,
            prompt: fields.get("template_hash"),
            "clarification": fields.get("clarification", ""),
        }
        sent |= forms.settings_for(levels_of(fields, kind))
        arm = written.get(study.design.present(stored)[ARM], main)
        if arm is not main:  # what a written arm sets replaces what any level does
            replaced = arm.changes.keys() - {"clarification"}
            sent = {name: value for name, value in sent.items() if name not in replaced}
        named = stored_levels(study, stored)
        others = [row for f, rs in study.factors.items() for row in rs if named.get(f) == row.level]
        for row in (arm, *others):
            sent["clarification"] = sent["clarification"].replace(row.clarification or "", "", 1)

        model = study.models.get(study.ids[Model].get(model_id, model_id))
        usual = study.settings.model_dump() | (model.model_dump() if model else {})
        usual |= main.changes | {"clarification": None}
        usual[prompt] = template_hash(templates.template_of(study, main, kind or NUMBER))
        yield _Sample(model.id if model else model_id, condition, sent, usual)
