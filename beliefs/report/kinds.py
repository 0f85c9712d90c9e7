"""The words that differ from one kind of question to another."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Kind:
    """`scored_as` is the `kind` of the marts of effects and skill. The rest label its numbers."""

    noun: str
    scored_as: str
    verb: str  # in "what each model ..."
    key: str  # to the chart of the models' answers
    terms: tuple[str, ...]  # which its pages explain
    center: str
    ends: tuple[str, str]
    span: str
    pool: str
    truth: str


NUMBER = Kind(
    noun="uncertain number",
    scored_as="number",
    verb="believes",
    key="Large dots are centers, thick bars 50% intervals, thin bars 90% intervals, and small "
    "dots single runs.",
    terms=("center {scale}", "pool"),
    center="Center",
    ends=("5% quantile", "95% quantile"),
    span="90% interval",
    pool="Median of the pool",
    truth="True value",
)
POINT = replace(
    NUMBER,
    verb="answers",
    key="Large dots are centers, and small dots single points. Their scatter is disagreement.",
    terms=("center {scale}", "point"),
)
EVENT = Kind(
    noun="yes/no question",
    scored_as="event",
    verb="believes",
    key="Large dots are the means of the runs, bars their range, and small dots single runs.",
    terms=("mean chance",),
    center="Probability",
    ends=("Lowest run", "Highest run"),
    span="Range of the runs",
    pool="Mean probability",
    truth="Happened",
)
OPTIONS = replace(EVENT, noun="multiple-choice question", key="A bar is an option's mean chance.")
