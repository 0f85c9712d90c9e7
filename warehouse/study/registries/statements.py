"""What the authors say of their results: claims, findings, and the data issues they accept."""

from typing import Annotated

from pydantic import AfterValidator, Field

from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.study.registries.entries import Labelled
from warehouse.study.registries.fields import AnyCase, Id

# Stored studies may have accepted these, which no build finds any more.
_RETIRED_KINDS = ("misrecorded_run", "end_set_by_bound")


def _issue_kind(text: str) -> str:
    if text not in (*ISSUE_KINDS, *_RETIRED_KINDS):
        raise ValueError(f"should be one of: {', '.join(ISSUE_KINDS)}")
    return text


class Claim(Labelled):
    """A statement in a manuscript, and the fact that it should equal."""

    registry = "claims"
    key = ("claim_id",)
    figures = ("stated",)
    claim_id: Id
    section: str | None = None
    statement: str | None = None
    fact_id: str
    stated: str
    reason: str | None = None
    evidence: str | None = None
    is_decisive: bool = False


class OwnFinding(Labelled):
    """A sentence that opens the report, in which each {fact_id} is filled in."""

    registry = "findings"
    key = ("sentence",)
    sentence: str
    evidence: str | None = None


class AcceptedIssue(Labelled):
    """A kind of data issue that has been reviewed, and is no warning up to this count."""

    registry = "accepted_issues"
    key = ("issue",)
    issue: Annotated[str, AnyCase, AfterValidator(_issue_kind)]
    count: int = Field(ge=0, lt=2**31)
    reason: str
