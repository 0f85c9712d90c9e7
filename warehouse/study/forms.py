"""Work out the form of an arm's answers, from its own settings and else from the study's."""

from dataclasses import replace
from typing import Any

from udfs.levels import NO_LEVELS, PERCENT, POINT_LEVELS, Levels, confidence_of, interval_levels
from udfs.options import YES_OR_NO, Options
from udfs.patterns import Pattern
from udfs.replies import Form
from warehouse.errors import StudyError
from warehouse.study.contents import StudyContents
from warehouse.study.design import PlannedArm
from warehouse.study.registries import EVENT, NUMBER, Arm, FactorLevel, Settings
from warehouse.study.registry_files import line_of, place_of_setting

_KIND_OF = {"confidence": "interval", "quantiles": "quantiles"}  # the answer that each is for


def arm_of(study: StudyContents, condition: str) -> PlannedArm:
    """Return the arm of a stored condition. One that has no row sets nothing."""
    name = study.design.arm_of(condition)
    return study.arms.get(name) or PlannedArm(arm=name)


def setting(study: StudyContents, arm: Arm, name: str) -> Any:
    return getattr(arm, name) or getattr(study.settings, name)


def asked_levels(study: StudyContents, arm: Arm) -> tuple[int, ...]:
    """Return the levels at which an arm asks for a number."""
    match setting(study, arm, "answer"):
        case "point":
            return POINT_LEVELS
        case "interval":
            return interval_levels(setting(study, arm, "confidence"))
    return tuple(round(percent * PERCENT) for percent in setting(study, arm, "quantiles"))


def settings_for(levels: Levels) -> dict[str, Any]:
    """Return the settings that ask for an answer at these levels."""
    match len(levels):
        case 0:
            return {}
        case 1:
            return {"answer": "point"}
        case 2:
            return {"answer": "interval", "confidence": confidence_of(levels)}
    return {"answer": "quantiles", "quantiles": tuple(level / PERCENT for level in levels)}


def asked_form(
    study: StudyContents, arm: Arm, kind: str, is_text: bool, options: Options = ()
) -> Form:
    """Return the form that an arm asks for. For an event or options, a point is a pick."""
    levels = asked_levels(study, arm)
    if kind != NUMBER and levels != POINT_LEVELS:
        levels = NO_LEVELS
    form = form_at(study, arm, levels, is_text, options_at(levels, kind, options))
    return replace(form, is_played=bool(study.personas))


def options_at(levels: Levels, kind: str | None, options: Options) -> Options:
    """Return the options that an answer names. An event has some only where one is picked."""
    return YES_OR_NO if kind == EVENT and levels else options


def form_at(
    study: StudyContents, arm: Arm, levels: tuple[int, ...], is_text: bool, options: Options = ()
) -> Form:
    """Return how a reply at these levels is read today. `int_attempts_parsed` does the same."""
    if not is_text:
        return Form(levels, options=options)
    pattern, settings = setting(study, arm, "reply_pattern") or "", study.settings
    takes_last = settings.reply_match == "last"
    return Form(levels, True, pattern, settings.decimal_mark or "", takes_last, options)


def check_forms(study: StudyContents) -> None:
    """Refuse an interval of no confidence, and a setting that would apply to no answer."""
    arms = list(study.arms.values())
    for arm in arms:
        if setting(study, arm, "answer") == "interval" and not setting(study, arm, "confidence"):
            raise StudyError(
                f"{_place(study, 'answer', 'interval')}: an interval needs a confidence, in "
                "percent. Set confidence, as to 90."
            )
    for name, kind in _KIND_OF.items():
        used = {getattr(arm, name) for arm in arms if setting(study, arm, "answer") == kind}
        if unused := {getattr(arm, name) for arm in arms} - used - {None}:
            raise StudyError(
                f"{_place(study, name, min(unused))}: {name} counts only where answer is {kind}. "
                "Set that, here or in study.toml, or empty the cell."
            )
    patterns = {(setting(study, arm, "reply_pattern"), asked_levels(study, arm)) for arm in arms}
    for typed in sorted({typed for typed, _ in patterns if typed}):
        pattern = Pattern(typed)
        fits = (
            levels != POINT_LEVELS
            if pattern.is_for_events
            else pattern.fits(levels, pattern.is_for_picks)
            for text, levels in patterns
            if text == typed
        )
        if not any(fits):
            raise StudyError(
                f"{_place(study, 'reply_pattern', typed)}: reply_pattern has "
                f"${', $'.join(pattern.names)}, which is not the answer that is asked for. "
                f"Set {_advice_for(pattern)}, or change the pattern."
            )


def _advice_for(pattern: Pattern) -> str:
    if pattern.is_for_events:
        return 'answer = "quantiles", at which an event is given a chance and not yes or no'
    if len(pattern.names) == 1:
        return 'answer = "point"'
    if "lower" in pattern.names:
        return 'answer = "interval" and a confidence'
    percents = sorted(float(name[1:]) for name in pattern.names if name != "point")
    return f'answer = "quantiles" and quantiles = [{", ".join(f"{p:g}" for p in percents)}]'


def _place(study: StudyContents, name: str, value: object) -> str:
    """Name the file and the line that give a setting this value."""
    rows: list[Arm | FactorLevel] = [*study.read(FactorLevel), *study.read(Arm)]
    for row in rows:
        if getattr(row, name) == value:
            path = study.path_of(type(row))
            return f"{path}, line {line_of(path, row)}"
    return place_of_setting(study.path_of(Settings), name)
