"""What the command line says about an import."""

from collections.abc import Sequence
from dataclasses import dataclass

from warehouse.errors import StudyError


@dataclass(frozen=True)
class Options:
    arm: str | None = None
    register: bool = False
    columns: Sequence[str] = ()  # each as OURS=THEIRS
    round: str | None = None
    where: str | None = None  # SQL
    constants: Sequence[str] = ()  # each as COLUMN=VALUE
    sheet: str | None = None

    def refuse(self, what: str, but: Sequence[str] = ()) -> None:
        """Refuse the options that say how to read answers, except those named."""
        given = {"--arm": self.arm, "--round": self.round, "--column": self.columns}
        given |= {"--where": self.where, "--set": self.constants, "--sheet": self.sheet}
        for name, value in given.items():
            if value and name not in but:
                raise StudyError(f"{name} does not apply to {what}. Leave it out.")
