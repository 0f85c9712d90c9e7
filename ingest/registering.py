"""Add an import's models, quantities and personas to the study's files, keeping what was typed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from ingest.readers.hubs.hub import Hub
from ingest.readers.hubs.tasks import Task
from ingest.readers.tables.truths_table import Cells, Found
from warehouse.errors import StudyError
from warehouse.files import check_free
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, WITH_OPTIONS, Model, Persona, Quantity, Renamable
from warehouse.study.registry_files import (
    MOST_ROWS,
    amend_registry,
    check_encoding,
    to_cells,
    validate,
)
from warehouse.terminal import counted, some

NewIds = dict[type[Renamable], list[str]]
SCALES = ("linear", "log", "count")  # logit would need bounds too


def unregistered(
    study: StudyFolder, cells: Iterable[tuple[str, str]], personas: Iterable[str]
) -> NewIds:
    distinct = dict.fromkeys(cells)
    return {
        Model: list({key: None for key, _ in distinct if key not in study.ids[Model]}),
        Quantity: list({key: None for _, key in distinct if key not in study.ids[Quantity]}),
        Persona: [key for key in personas if key not in study.ids[Persona]],
    }


def lacking(new: NewIds) -> str:
    listed = ((kind.registry, ", ".join(some(ids))) for kind, ids in new.items() if ids)
    return "; ".join(f"{name}.csv lacks {ids}" for name, ids in listed)


class Amendments:
    """Gathers the cells to write, so that each file is written once."""

    def __init__(self, study: StudyFolder) -> None:
        self._study = study
        self._rows: dict[type[Renamable], Cells] = {Model: {}, Quantity: {}, Persona: {}}
        self._new: dict[type[Renamable], set[str]] = {kind: set() for kind in self._rows}
        self._n_filled = 0
        self._remarks: list[str] = []

    def _present(self, kind: type[Renamable], stored: str) -> str:
        return self._study.ids[kind].get(stored, stored)

    def _cells(self, kind: type[Renamable], stored: str) -> dict[str, str]:
        """Return a row as it will be, without the cells that are empty."""
        key = self._present(kind, stored)
        entry = self._study.registry(kind).get(key)
        cells = (to_cells(entry) if entry else {}) | self._rows[kind].get(key, {})
        return {name: text for name, text in cells.items() if text}

    def _write(self, kind: type[Renamable], stored: str, cells: Mapping[str, str]) -> None:
        written = self._cells(kind, stored)
        if changed := {name: text for name, text in cells.items() if written.get(name, "") != text}:
            self._rows[kind].setdefault(self._present(kind, stored), {}).update(changed)

    def add(self, new: NewIds) -> None:
        for kind, ids in new.items():
            self._new[kind].update(ids)
            for key in ids:
                self._rows[kind].setdefault(key, {})
            if (n_rows := len(self._study.registry(kind)) + len(self._new[kind])) > MOST_ROWS:
                raise StudyError(
                    f"{kind.file_name()} would have {n_rows:,} rows, and the limit is "
                    f"{MOST_ROWS:,}. Nothing was imported. Pick some rows with --where."
                )

    def fill(self, kind: type[Renamable], rows: Cells) -> None:
        """Fill in the cells of a registry that are empty."""
        for key, cells in rows.items():
            written = self._cells(kind, key)
            blank = {name: text for name, text in cells.items() if name not in written}
            self._write(kind, key, blank)
            if key in self._study.ids[kind]:
                self._n_filled += len(blank)

    def list_options(self, found: Found) -> None:
        """Give new questions the options that all the tables of an import have named."""
        for key, names in found.items():
            self._write(Quantity, key, {"options": ";".join(names.values())})
        if found:
            self._remarks.append(
                f"The options of {', '.join(some(list(found), 5))} are listed in the order found. "
                "If they have an order, list them in it in quantities.csv, with the kind ordered."
            )

    def empty_truth(self, key: str) -> None:
        self._write(Quantity, key, {"true_value": "", "true_value_source": ""})

    def set_scale(self, keys: Iterable[str], scale: str) -> None:
        for key in keys:
            cells = self._cells(Quantity, key)
            if cells.get("kind") in WITH_OPTIONS:
                continue  # a hub has these beside its numbers
            if cells.get("kind") == EVENT or cells.get("scale", scale) != scale:
                raise StudyError(
                    f"--set scale: {key} is an event or has another scale in quantities.csv. "
                    "Nothing was imported. Change it there, or leave the option out."
                )
            if entry := self._study.quantity_of(key):
                validate(Quantity, entry.model_dump() | {"scale": scale}, f"--set scale, for {key}")
            self._write(Quantity, key, {"scale": scale})

    def take_hub(self, hub: Hub) -> None:
        if twins := hub.tasks.twins(self._study.ids[Quantity]):
            self._remarks.append(
                f"Warning: quantities.csv has {len(twins):,} of the hub's questions under several "
                f"ids, such as {twins[0][0]} and {twins[0][1]}. To join two, delete one row and "
                "put its id in the other's former_ids."
            )
        tasks = hub.tasks.held | {k: hub.tasks.of(dict(t)) for k, t in hub.questions.items()}
        self._set_families(hub, tasks)
        self._pass_on_scales(hub, tasks)

    def _set_families(self, hub: Hub, tasks: Mapping[str, Task]) -> None:
        n_corrected = 0
        for key, task in tasks.items():
            family, written = hub.tasks.family_of(task), self._cells(Quantity, key).get("family")
            if written is None and key in hub.questions:
                self._write(Quantity, key, {"family": family})
            elif written != family and written in hub.tasks.former_families(task):
                self._write(Quantity, key, {"family": family})
                n_corrected += 1
        if n_corrected:
            self._remarks.append(
                f"The family of {counted(n_corrected, 'question')} is now the month of the "
                "forecast, since forecasts that are made together tend to miss together."
            )

    def _pass_on_scales(self, hub: Hub, tasks: Mapping[str, Task]) -> None:
        """Give a later week's questions the scale that their target's earlier ones share."""
        scales = defaultdict(set)
        for key, task in hub.tasks.held.items():
            scales[dict(task).get("target")].add(self._cells(Quantity, key).get("scale", ""))
        for key in tasks.keys() - hub.tasks.held.keys():
            earlier = scales[dict(tasks[key]).get("target")]
            is_shared = len(earlier) == 1 and earlier <= {*SCALES}
            if is_shared and "scale" not in self._cells(Quantity, key):
                self._write(Quantity, key, {"scale": next(iter(earlier))})

    def check(self) -> None:
        """Stop before anything is stored, if the files could not take what is to be written."""
        for kind, rows in self._rows.items():
            if rows:
                check_free([self._study.path_of(kind)])
                check_encoding(self._study.path_of(kind), self._named(kind))

    def _named(self, kind: type[Renamable]) -> list[dict[str, str]]:
        return [{kind.key[0]: key} | cells for key, cells in self._rows[kind].items()]

    def save(self, say: Callable[[str], None]) -> None:
        new = self._new
        for key in new[Quantity]:
            self._rows[Quantity][key] = {"name": key} | self._rows[Quantity][key]
        for kind in self._rows:
            if named := self._named(kind):
                amend_registry(self._study.path_of(kind), kind, named, overwrite=True)
        if new[Persona]:
            say(f"Registered {counted(len(new[Persona]), 'persona')} in {Persona.file_name()}.")
        if new[Model] or new[Quantity]:
            quantities = counted(len(new[Quantity]), "quantity", "quantities")
            say(f"Registered {counted(len(new[Model]), 'model')} and {quantities}.")
        if self._n_filled:
            say(f"Filled in {self._n_filled:,} empty cells of rows that were registered already.")
        for remark in self._remarks:
            say(remark)
