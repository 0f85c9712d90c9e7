"""What the rows of all registries have in common."""

import difflib
from functools import cache
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from warehouse.study.registries.fields import Ids


class Entry(BaseModel):
    """A row of a registry. Fields without a default are the required columns."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", protected_namespaces=(), defer_build=True
    )
    registry: ClassVar[str]
    key: ClassVar[tuple[str, ...]]
    synonyms: ClassVar[dict[str, str]] = {}  # headings that would wrongly pass for a user's own
    figures: ClassVar[tuple[str, ...]] = ()  # columns of text that may be a number
    later_columns: ClassVar[tuple[str, ...]] = ()  # a user's own headings may be like these

    @classmethod
    def file_name(cls) -> str:
        return f"{cls.registry}.csv" if cls.key else "study.toml"

    @classmethod
    @cache
    def columns(cls) -> list[str]:
        """Return the headings of the file: the key first, and those that others share last."""
        places = dict.fromkeys(Renamable.model_fields, 1) | dict.fromkeys(
            getattr(cls, "key", ()), -1
        )
        return sorted(
            (name for name in cls.model_fields if name != "labels"),
            key=lambda name: places.get(name, 0),
        )


class Labelled(Entry):
    """A row that keeps the cells under the user's own headings."""

    labels: dict[str, str | None] = {}

    @classmethod
    @cache
    def takes_label(cls, heading: str) -> bool:
        """Whether an import may add this column, which could not pass for one of ours."""
        optional = [name for name in (*cls.columns(), *cls.synonyms) if name not in cls.key]
        is_like_ours = difflib.get_close_matches(heading, optional, 1, 0.75)
        return not (is_like_ours or heading in cls.model_fields)


class Renamable(Labelled):
    """A row whose id is in the raw tables, and so cannot simply be deleted or changed."""

    is_excluded: bool = False
    former_ids: Ids = ()

    @property
    def id(self) -> str:
        return str(getattr(self, self.key[-1]))


def meaning(**headings: str) -> dict[str, str]:
    return {heading: column for column, listed in headings.items() for heading in listed.split()}
