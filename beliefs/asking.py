"""`beliefs ask`: make a study of one question, fill it, and build enough of it to show the pool."""

import asyncio
import itertools
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import duckdb

from beliefs.panel import Panel
from ingest.elicit.command import elicit
from ingest.elicit.selection import Selection
from ingest.elicit.sending import Limits
from ingest.storage.opening import open_study
from warehouse.building.dbt_run import build
from warehouse.building.stamps import is_current
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Model, Quantity, Settings
from warehouse.study.registries.fields import fold
from warehouse.study.registry_files import amend_registry, to_cells, validate, write_registry
from warehouse.terminal import command_line, plain

_LONGEST_ID, _LONGEST_NAME = 50, 100


@dataclass(frozen=True)
class Asked:
    """Where a question's answers are, and which of them were asked for."""

    study: StudyFolder
    quantity_id: str
    panel: Panel

    @property
    def ways_on(self) -> str:
        return plain(
            f"The study is in {self.study.folder}. To go on:\n"
            f"  {command_line(['cd', str(self.study.folder)])}\n"
            "  beliefs elicit   # after you add questions to quantities.csv, or models to "
            "models.csv\n"
            "  beliefs build    # computes all the tables\n"
            "  beliefs report   # writes them as web pages, with every reply"
        )


def ask(
    question: str,
    models: Sequence[str],
    unit: str | None,
    scale: str | None,
    runs: int | None,
    folder: Path | None,
    yes: bool,
) -> Asked:
    """Ask for the answers that the question's study lacks. Raises if any is left."""
    quantity, panel = _quantity(question, unit, scale), _models(models)
    given = {"title": quantity.name.strip()} | ({} if runs is None else {"runs": runs})
    settings = validate(Settings, given, "The question")
    study = StudyFolder(folder or _folder_for(quantity))
    if not (held := _held(study, quantity)):
        study.check_is_new()
        study.write_settings(settings)
        write_registry(study.path_of(Quantity), Quantity, [quantity])
    else:
        _revise(study, held, scale and quantity.scale, runs)
    key, model_ids = (held or quantity).id, _enrol(study, panel)
    click.echo(plain(f"{'Going on with' if held else 'Made'} the study {study.folder}.\n"))

    study = StudyFolder.open(study.folder)
    _fill(study, Selection(models=model_ids, quantities=[key], runs=runs), yes)
    with open_study(study) as connection:
        is_built = is_current(study, connection, None, True)
    if not is_built:
        click.echo("Pooling the answers...")
        build(study, is_quick=True, is_quiet=True)
    named = duckdb.ColumnExpression("model_id").isin(*map(duckdb.ConstantExpression, model_ids))
    return Asked(study, key, Panel(where=str(named)))


def _quantity(question: str, unit: str | None, scale: str | None) -> Quantity:
    definition = _as_cell(question, "question")
    if not definition:
        raise StudyError('The question is empty. Give one such as "How tall is K2?"')
    row = {
        "quantity_id": _slug(definition),
        "name": _as_cell(_shortened(definition), "question"),
        "definition": definition,
        "unit": _as_cell(unit or "", "unit") or None,
        "scale": scale or "linear",
    }
    return validate(Quantity, row, "The question")


def _as_cell(text: str, what: str) -> str:
    """Put a space before text that a spreadsheet would take for a formula. Reading drops it."""
    text = "\n".join(text.strip().splitlines())
    if plain(text) != text:
        raise StudyError(f"The {what} has a character that cannot be printed. Type it again.")
    return f" {text}" if text.startswith(("=", "+", "-", "@")) else text


def _shortened(question: str) -> str:
    first, *rest = textwrap.wrap(" ".join(question.split()), _LONGEST_NAME)
    return f"{first}…" if rest else first


def _slug(question: str) -> str:
    """Name a question by its first words, in whatever script they are.

    >>> _slug("How tall is K2, in m?"), _slug("भारत की आबादी?"), _slug("???")
    ('how-tall-is-k2-in-m', 'भारत-की-आबादी', 'question')
    """
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in fold(question))
    lines = textwrap.wrap(spaced.strip(), _LONGEST_ID)
    return "-".join(lines[0].split()) if lines else "question"


def _models(names: Sequence[str]) -> list[Model]:
    if not names:
        raise StudyError("Name a model to ask, such as openai/gpt-5.4-mini.")
    for name in names:
        if not re.fullmatch(r"\w[\w.-]*/[^\s,;]+", name):
            raise StudyError(
                f"{name!r} should be one model, after its provider and a slash, as in "
                "openai/gpt-5.4-mini or anthropic/claude-haiku-4-5. Name each model by itself."
            )
    rows = {fold(name): {"model_id": name, "litellm_model": name} for name in reversed(names)}
    return [validate(Model, row, "A model") for row in reversed(rows.values())]


def _folder_for(quantity: Quantity) -> Path:
    """Return the folder in which this question was asked before, or else a name that is free."""
    numbered = (f"{quantity.id}-{n}" for n in itertools.count(2))
    folders = map(Path, itertools.chain([quantity.id], numbered))
    return next(each for each in folders if not each.exists() or _held(StudyFolder(each), quantity))


def _held(study: StudyFolder, quantity: Quantity) -> Quantity | None:
    """Return the study's row for the same question in the same unit, if it has one."""

    def wording(row: Quantity) -> tuple[list[str], list[str]]:
        return (row.definition or "").split(), (row.unit or "").split()

    rows = study.quantities.values() if study.exists else ()
    return next((row for row in rows if wording(row) == wording(quantity)), None)


def _revise(study: StudyFolder, quantity: Quantity, scale: str | None, runs: int | None) -> None:
    """Take a new scale and more runs, or the fewer runs that someone chose on seeing the cost."""
    if scale:
        change = {"quantity_id": quantity.id, "scale": scale}
        amend_registry(study.path_of(Quantity), Quantity, [change], overwrite=True)
    is_untouched = study.settings.model_fields_set <= {"title", "runs"}
    has_replies = any(study.spool.rglob("*.spool"))
    if runs and is_untouched and (runs > study.settings.runs or not has_replies):
        study.write_settings(study.settings.model_copy(update={"runs": runs}))


def _enrol(study: StudyFolder, models: Sequence[Model]) -> list[str]:
    """Add the models that the study lacks, and return the ids of them all."""
    rows = study.read(Model)[::-1] if study.exists else []
    ids = {fold(row.litellm_model or ""): row.id for row in rows}
    if new := [to_cells(model) for model in models if fold(model.id) not in ids]:
        amend_registry(study.path_of(Model), Model, new)
    return [ids.get(fold(model.id), model.id) for model in models]


def _fill(study: StudyFolder, selection: Selection, yes: bool) -> None:
    """Elicit. If that ends early, say where the study is and how to go on."""
    again = (
        f"The study is in {study.folder}, with any answers so far. Ask the same question again to "
        "go on, with these models or others: no answer is bought twice."
    )
    try:
        with _outside_any_event_loop():
            limits = Limits(concurrency=8, budget_usd=None, patience=120)
            elicit(study, selection, limits, dry_run=False, yes=yes)
    except click.Abort:
        consent = "Answer y, or agree beforehand with --yes (in Python, yes=True)."
        raise StudyError(plain(f"Nothing was sent. {consent}\n{again}")) from None
    except StudyError as error:
        raise StudyError(f"{error.message}\n{plain(again)}") from None


@contextmanager
def _outside_any_event_loop() -> Iterator[None]:
    """Let elicitation start its own loop in a notebook, whose loop waits for this call anyway.

    On another thread it could not be interrupted, and would go on spending.
    """
    outer = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(outer)
        if outer:
            asyncio.set_event_loop(outer)
