"""Find the answers whose ids have no row in the study's files, as after a renaming."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ingest.storage.holdings import Holdings
from warehouse.study.factors import file_of
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND
from warehouse.study.registries import RENAMABLE, Arm, Persona
from warehouse.terminal import some


def _orphans(study: StudyFolder, holdings: Holdings) -> dict[str, Counter[str]]:
    """Count, by file, the usable answers of each id that has no row. An imported arm needs none."""
    arms = study.design.all_arms
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, cell in holdings.tried_cells():
        arm = arms[key[0]]
        for factor, level in arm.lacking.items():
            name = level if factor == ROUND else f"{factor}={level}"
            counts[file_of(factor)][str(name)] += cell.n_usable
        for kind, name in zip(RENAMABLE, (arm.condition[ARM], *key[1:]), strict=True):
            if name not in study.ids[kind] and not (kind is Arm and cell.imported):
                counts[kind.file_name()][name] += cell.n_usable
        for name in sorted(cell.personas - study.ids[Persona].keys()):
            counts[Persona.file_name()][name] += name in cell.usable
    return counts


def might_buy_again(study: StudyFolder, holdings: Holdings) -> bool:
    """Whether some answers have lost their row. A lost round is closed, and so is never asked."""
    counts = _orphans(study, holdings)
    return any(orphans.total() for file, orphans in counts.items() if file != file_of(ROUND))


def describe_orphans(study: StudyFolder, holdings: Holdings) -> Iterator[str]:
    """Name the ids that have answers and no row."""
    for file, orphans in _orphans(study, holdings).items():
        listed = some([f"{name} ({n:,} answers)" for name, n in orphans.items()])
        yield (
            f"{file} has no row for {', '.join(listed)}. If you renamed it, "
            "put the old id in the new row's former_ids, so that it keeps its answers. To "
            "leave it out, put the row back with is_excluded set to true."
        )
