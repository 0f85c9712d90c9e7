"""Check a table of answers, and turn its answers into lines for the raw tables."""

import itertools
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ingest.readers.tables.answers_table import AnswersTable, CellKey, TableAnswer
from ingest.readers.tables.layout import Shape
from ingest.readers.tables.stating import Statement
from ingest.storage.loader import N_EXAMPLES, Line
from ingest.storage.secrets import Masker
from udfs.levels import STANDARD_LEVELS, in_words
from warehouse.errors import StudyError
from warehouse.study.redacting import Redactor
from warehouse.study.registries import EVENT, NUMBER, Quantity
from warehouse.terminal import command_line, plain


def check_answers(table: AnswersTable, say: Callable[[str], None]) -> None:
    """Read and check every row, before any is stored."""
    _ = table.gathered
    _refuse_other_kinds(table)
    _refuse_unusable(table)
    _refuse_mixed_cells(table)
    if table.others and not table.has_personas:  # whose other columns may be traits
        say(f"{table.path}: these columns are stored, but not used: {', '.join(table.others)}")
    if apart := _varying(table):
        retract = command_line(["beliefs", "import", "--retract", table.source])
        say(
            f"Warning: some rows of one model and quantity differ in {', '.join(apart)}. They are "
            f"pooled, as repeats of one question. {table.keep_apart(apart)} To do that now, first "
            f"run: {retract}"
        )


def say_skipped(skipped: Counter[str], say: Callable[[str], None]) -> None:
    if counts := ", ".join(f"{n:,} {kind[:40]}" for kind, n in skipped.most_common(12)):
        say(f"Skipped rows of other output types than quantile: {counts}.")


def _refuse_unusable(table: AnswersTable) -> None:
    """Refuse a table that has rows and no usable answer, since it was probably misunderstood."""
    if any(not answer.statement.problem for answer in table.answers()) or not table.n_answers:
        return
    first = list(itertools.islice(table.answers(), N_EXAMPLES))
    statement, mask = first[0].statement, Redactor.of(table.placement.study)
    cause, fix = f"as each has {statement.problem}", "Fill in the numbers"
    if table.kind_of(first[0].cell[2]).options and statement.response:
        cause = f"such as the first ({statement.problem})"
        fix = "Name the options as quantities.csv does, with chances that add up to 1"
    if statement.is_text:
        cause = f"when read as {in_words(statement.levels)}"
        fix = (
            'Say in study.toml what the replies state and how, as in answer = "point" and '
            'reply_pattern = "Answer: $point"'
        )
    heading = (
        f"{table.path}: all {table.n_answers:,} answers are unusable, {cause}. Nothing was "
        f"imported. {fix}, and import the file again."
    )
    examples = [f"line {answer.line}{_quoted(answer.statement, mask)}" for answer in first]
    raise StudyError("\n  ".join([heading, *examples]))


def _refuse_mixed_cells(table: AnswersTable) -> None:
    """Intervals of two confidences, or a point and an interval, are no repeats of one question."""
    if "confidence" not in table.layout.headings:
        return
    firsts: dict[CellKey, tuple[int, tuple[int, ...]]] = {}
    for answer in table.answers():
        if answer.statement.response:
            line, levels = firsts.setdefault(answer.cell, (answer.line, answer.statement.levels))
            if levels != answer.statement.levels:
                raise StudyError(
                    f"{table.path}, line {answer.line}: {answer.cell[1]} gives "
                    f"{in_words(answer.statement.levels)} for {answer.cell[2]}, and on line {line} "
                    f"{in_words(levels)}. Nothing was imported. Keep them apart by a column arm or "
                    "by a factor in factors.csv, or choose some rows with --where."
                )


def _quoted(statement: Statement, mask: Redactor) -> str:
    text = plain(" ".join(mask(statement.response or "no number").split()))
    if statement.is_text:  # whose answer is at its end
        return f" ({statement.problem}): {'…' if text[200:] else ''}{text[-200:]}"
    return f": {text}"


def _refuse_other_kinds(table: AnswersTable) -> None:
    study = table.placement.study
    for (_, key), line in table.first_lines.items():
        quantity = study.quantity_of(key)
        kind = table.kind_of(key)
        if quantity and quantity.kind != kind.name:
            if quantity.options:
                problem = (
                    "a question with options. Import its answers in a table with the columns "
                    "option and probability, or with a column pick"
                )
            elif kind.options:
                problem = "without options. Give it its kind and its options in quantities.csv"
            elif quantity.is_event:
                problem = (
                    "an event, which takes no quantiles. Import its answers in a table with a "
                    "column probability"
                )
            else:
                problem = (
                    "a number, which takes no probability. If it is an event, set its kind to "
                    "event in quantities.csv"
                )
            raise StudyError(
                f"{table.path}, line {line}: {key} is {problem}. Nothing was imported."
            )


def _varying(table: AnswersTable) -> list[str]:
    """Return the columns that differ among a cell's rows, unless those are numbered as repeats."""
    if table.layout.shape in (Shape.LONG, Shape.OPTIONS) or table.n_answers == len(table.slots):
        return []
    if any(slot is not None for _, slot in table.slots):
        return []
    texts = {name: table.grid[name] for name in table.others}
    texts[table.layout["asked_at"]] = "asked_at[:10]"  # runs on one day are repeats
    query = "select 1 from cells group by slot having min({0}) != max({0}) limit 1"
    return [name for name, text in texts.items() if table.grid.run(query.format(text))]


def to_lines(table: AnswersTable, masker: Masker) -> Iterator[Line]:
    """Make each answer a response, which keeps its cells. Its text is its reply, or JSON."""
    n_seen: Counter[CellKey] = Counter()
    study = table.placement.study
    for answer in table.answers():
        if answer.slot is None:
            answer.slot = n_seen[answer.cell] = n_seen[answer.cell] + 1
        quantity = study.quantity_of(answer.cell[2])
        yield _line(answer, table, masker, quantity)


def _problem(statement: Statement, quantity: Quantity | None) -> str | None:
    if statement.problem or not (quantity and statement.numbers):
        return statement.problem
    is_admitted = quantity.admits(statement.numbers)
    return None if is_admitted else f"outside the bounds of a {quantity.scale} scale"


def _line(
    answer: TableAnswer, table: AnswersTable, masker: Masker, quantity: Quantity | None
) -> Line:
    (place, model_id, quantity_id), statement = answer.cell, answer.statement
    response, kind = statement.response, table.kind_of(quantity_id)
    persona_id = answer.slot if isinstance(answer.slot, str) else None
    index = 1 if persona_id else answer.slot
    fields: dict[str, Any] = {
        "model_name": model_id,
        "quantity_id": quantity_id,
        "run_index": index,
        "raw_response": masker.mask(response) if response and statement.is_text else response,
    }
    extras = {
        "kind": None if kind.name == NUMBER else kind.name,
        "options": None if kind.name == EVENT else kind.options,
        "levels_ppm": statement.levels if statement.levels != STANDARD_LEVELS else None,
        "is_text": statement.is_text,
        "finish_reason": statement.finish_reason,
        "asked_at": answer.asked_at,
        "persona_id": persona_id,
        "traits": table.traits.get(persona_id or ""),
        "row": answer.row,
    }
    fields |= {name: value for name, value in extras.items() if value}
    record = json.dumps(fields)
    if answer.further_rows:
        record = f'{record.removesuffix("}")}, "further_rows": [{answer.further_rows}]}}'
    columns = {
        "model_id": model_id,
        "quantity_id": quantity_id,
        "run_index": index,
        "persona_id": persona_id,
        "prompt_hash": None,
        "kind": extras["kind"],
        "levels_ppm": None,  # the record has them
        "is_answered": response is not None,
        "record": masker.mask(record),
    }
    problem = _problem(statement, quantity)
    return Line("responses", answer.line, place, identity_of(fields), columns, problem)


def identity_of(fields: Mapping[str, Any]) -> str:
    """Know a row by its values, so that the file saved in another way adds nothing.

    A reply does not say its own levels, so those count too.
    """
    names = ["model_name", "quantity_id", "run_index", "raw_response"]
    if fields.get("is_text"):
        names.append("levels_ppm")
    if fields.get("persona_id"):
        names.append("persona_id")
    return json.dumps({name: fields.get(name) for name in names})
