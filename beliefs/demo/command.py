"""`beliefs demo`: write a synthetic study, then import and build it like any other."""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from beliefs.demo import simulation
from beliefs.demo.simulation import Design
from beliefs.report.site import write_report
from ingest.elicit import prompts
from ingest.import_options import Options
from ingest.importer import import_paths
from warehouse.building.dbt_run import build
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study import templates
from warehouse.study.contents import paper_registry
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import (
    Arm,
    FactorLevel,
    LeaderboardScore,
    Model,
    Predictor,
    Quantity,
    QuantitySet,
    Round,
    Settings,
    split_list,
)
from warehouse.study.registry_files import write_registry

_MODELS_IN_SIDE_ARMS = {"mechanism": 1, "original-wording": 3, "tools": 3, "pilot": 1, "probe": 1}
_ROUNDS = ("2026-01", "2026-04", "2026-07")
_LEVELS = (
    FactorLevel(factor="persona", level="none"),
    FactorLevel(factor="persona", level="skeptic", system_message="You are a skeptical economist."),
    FactorLevel(factor="effort", level="low", reasoning_effort="low"),
    FactorLevel(factor="effort", level="high", reasoning_effort="high"),
)
_MODELS_IN_THE_EXPERIMENT, _RUNS_IN_THE_EXPERIMENT = 4, 5


def run_demo(folder: Path, design: Design, say: Callable[[str], None]) -> None:
    """Simulate, import and build. In a folder that holds this demo already, only rebuild."""
    say(f"Simulating {design.n_models} fictional models. Every answer is synthetic.")
    results = write_demo(folder, design)
    study = StudyFolder.open(folder)
    import_paths(study, [results], say, Options(round=next(iter(study.rounds), None)))
    say("Building with dbt...")
    build(study)
    say(f"Wrote the report: {write_report(study).resolve()}")


def write_demo(folder: Path, design: Design, is_experiment: bool = True) -> Path:
    """Write the registries and the result files, unless they are there; return the results."""
    study, results, stamp = (
        StudyFolder(folder),
        folder / "synthetic-results",
        folder / "simulation.json",
    )
    description = json.dumps(asdict(design))
    if not stamp.exists():
        study.check_is_new()
        folder.mkdir(parents=True, exist_ok=True)
        stamp.write_text(description, encoding="utf-8")
    elif stamp.read_text(encoding="utf-8") != description:
        raise StudyError(f"{folder} holds a demo of another size or seed. Give a new --study.")
    if not results.exists():
        _write_registries(study, design)
        if is_experiment:
            write_registry(study.path_of(FactorLevel), FactorLevel, _LEVELS)
            write_registry(study.path_of(Round), Round, [Round(round=n) for n in _ROUNDS])
        study = StudyFolder(folder)
        draft = study.scratch / results.name
        shutil.rmtree(draft, ignore_errors=True)
        _write_results(study, design, draft)
        draft.rename(results)
    return results


def _write_registries(study: StudyFolder, design: Design) -> None:
    models = simulation.invent_models(design)
    real = paper_registry(Quantity)
    study.write_settings(
        Settings(title="Synthetic demo", runs=design.n_runs, is_synthetic=True, paper_tables=True)
    )
    write_registry(study.path_of(Model), Model, models)
    write_registry(study.path_of(Quantity), Quantity, simulation.invent_quantities(design, real))
    write_registry(
        study.path_of(LeaderboardScore), LeaderboardScore, simulation.invent_scores(design, models)
    )
    predictors = [
        Predictor(score_id="tax", name="Synthetic tax score"),
        Predictor(score_id="overall", name="Synthetic overall score", is_headline=True),
    ]
    write_registry(study.path_of(Predictor), Predictor, predictors)
    write_registry(study.path_of(QuantitySet), QuantitySet, paper_registry(QuantitySet))

    clarified = ";".join(key for key, each in study.quantities.items() if each.sign_clarifier)
    arms = []
    for arm in paper_registry(Arm):
        update: dict[str, object] = {"notes": "Synthetic."}
        if count := _MODELS_IN_SIDE_ARMS.get(arm.arm):
            update["models"] = ";".join(model.model_id for model in models[:count])
            update["quantities"] = arm.quantities or clarified
            update["is_sign_reversed"] = arm.arm == "original-wording"
        arm = arm.model_copy(update=update)
        if all(map(study.quantities_named, split_list(arm.quantities))):
            arms.append(arm)
    write_registry(study.path_of(Arm), Arm, arms)


def _share_of(study: StudyFolder, design: Design, arm: PlannedArm) -> tuple[list[Model], Design]:
    """Main is asked in every round, written arms in the first, and the factors in the last."""
    models = study.models_in(arm)
    few = replace(design, n_runs=min(design.n_runs, _RUNS_IN_THE_EXPERIMENT))
    if arm.is_generated:
        return models[:_MODELS_IN_THE_EXPERIMENT] if arm.round == _ROUNDS[-1] else [], few
    if arm.base_arm == MAIN_ARM:
        return models, few if arm.round in _ROUNDS[1:-1] else design
    return models if arm.arm == arm.base_arm else [], design


def _write_results(study: StudyFolder, design: Design, results: Path) -> None:
    template = templates.read_template(templates.DEFAULT_TEMPLATE)
    for arm in study.arms.values():
        asked = [(q, prompts.render(template, q, arm)[0]) for q in study.quantities_in(arm)]
        models, sized = _share_of(study, design, arm)
        for model in models:
            files = defaultdict(list)
            for quantity, prompt in asked:
                for name, record in simulation.simulate_cell(sized, arm, model, quantity, prompt):
                    files[name].append(json.dumps(record) + "\n")
            folder = results / f"{model.model_id}-{arm.arm}-batch{design.n_runs}"
            folder.mkdir(parents=True)
            for name, lines in files.items():
                (folder / name).write_text("".join(lines), encoding="utf-8")
