"""Find and check the template from which an arm's prompts are made."""

from pathlib import Path
from string import Template

from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Arm
from warehouse.study.texts import read_text

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.txt")
_PLACEHOLDERS = (
    "name",
    "definition",
    "interpretation",
    "population",
    "unit",
    "rules",
    "sign_clarifier",
    "clarification",
    "quantiles",
    "keys",
    "point",
    "round",
)


def template_of(study: StudyFolder, arm: Arm) -> str:
    path = study.prompt_file(arm.prompt) if arm.prompt else study.prompt_template
    return read_template(path if path.exists() else DEFAULT_TEMPLATE)


def read_template(path: Path) -> str:
    """Read a template, refusing placeholders that nothing would fill."""
    text = read_text(path)
    for number, line in enumerate(text.splitlines(), start=1):
        template = Template(line)
        if not template.is_valid() or set(template.get_identifiers()) - set(_PLACEHOLDERS):
            raise StudyError(
                f"{path}, line {number}: unknown placeholder. Use only "
                f"${', $'.join(_PLACEHOLDERS)}, and write a dollar sign as $$."
            )
    if not {"name", "definition"} & set(Template(text).get_identifiers()):
        raise StudyError(f"{path} never says which quantity is meant. Add $name and $definition.")
    return text
