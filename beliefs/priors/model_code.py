"""Write fitted priors as a PyMC or a Stan model."""

import keyword
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from beliefs.priors.fit import Fit
from beliefs.priors.pool import Pool
from warehouse.errors import StudyError
from warehouse.exporting.formats import one_line, unique, words

_PYMC = {"student_t": "StudentT", "lognormal": "LogNormal"}
_RESERVED = re.compile(  # by Stan, or by the PyMC file. Python's are in `keyword`.
    "array|auto|chain|cholesky_factor_co(rr|v)|(column|row)_stochastic_matrix"
    "|complex(_row)?(_vector|_matrix)?|co(rr|v)_matrix|data|draw|export|extern|false|fatal_error"
    "|functions|generated|int|jacobian|lower|matrix|model|multiplier|offset|(positive_)?ordered"
    "|parameters|pm|print|profile|quantities|real|reject|repeat|simplex|static|struct"
    "|sum_to_zero_(vector|matrix)|target|then|transformed|true|truncate|tuple|typedef|until|upper"
    "|var|(row_|unit_)?vector|void"
)


@dataclass(frozen=True)
class _Prior:
    name: str
    comments: list[str]
    fit: Fit

    @property
    def arguments(self) -> dict[str, float]:
        """Six digits do, but a location needs as many decimals as its scale has."""
        p = self.fit.parameters
        rounded = {key: float(f"{p[key]:.6g}") for key in p if key not in ("lower", "upper")}
        if "mu" in p:
            rounded["mu"] = round(p["mu"], 5 - math.floor(math.log10(p["sigma"])))
        return rounded

    @property
    def frame(self) -> tuple[float, float]:
        """Where the family starts, and by how much it is stretched."""
        p = self.fit.parameters
        return p.get("lower", 0.0), float(
            f"{p['upper'] - p['lower']:.14g}"
        ) if "upper" in p else 1.0


def write_model(
    target: str, pools: Sequence[Pool], remarks: Sequence[str], note: Callable[[str], None]
) -> str:
    """Fit each pool. What its user should know goes both into the file and to `note`."""
    priors, left_out = [], []
    for pool, name in zip(pools, unique(map(_identifier, pools)), strict=True):
        try:
            fit = pool.fit()
        except StudyError as error:
            left_out.append(f"Left out: {error.message}")
            note(left_out[-1])
            continue
        unit = f" ({pool.unit})" * bool(pool.unit)
        comments = [f"{pool.name}{unit}: {fit.family}, misfit {fit.misfit:.3f}"]
        if fit.caution:
            comments.append(f"Warning: {fit.caution}")
            note(f"Warning: for {pool.quantity_id}, {fit.caution}")
        priors.append(_Prior(name, [one_line(comment) for comment in comments], fit))
    if not priors:
        raise StudyError(f"No prior could be fitted. {left_out[0]}")
    heading = [
        "Priors fitted by `beliefs priors`. They are independent, as the questions were.",
        "The misfit is the largest gap between a fit's chances and those of the pooled answers.",
        *map(one_line, [*remarks, *left_out]),
    ]
    return "\n".join([*WRITERS[target](heading, priors), ""])


def _identifier(pool: Pool) -> str:
    name = "_".join(words(pool.quantity_id))
    is_legal = name[:1].isalpha() and not (keyword.iskeyword(name) or _RESERVED.fullmatch(name))
    return name if is_legal else f"q_{name}"


def _pymc(heading: list[str], priors: list[_Prior]) -> Iterator[str]:
    yield from (f"# {line}" for line in heading)
    yield "import pymc as pm\n\nwith pm.Model() as model:"
    for prior in priors:
        yield from (f"    # {comment}" for comment in prior.comments)
        name, family, (start, span) = prior.name, prior.fit.family, prior.frame
        arguments = ", ".join(f"{key}={value!r}" for key, value in prior.arguments.items())
        call = f"pm.{_PYMC.get(family, family.capitalize())}"
        if (start, span) == (0, 1):
            yield f'    {name} = {call}("{name}", {arguments})'
        else:  # two underscores, which no identifier has
            moved = f"{start!r} + " * bool(start) + f"{span!r} * " * (span != 1)
            yield f'    {name} = {call}("{name}__standard", {arguments})'
            yield f'    {name} = pm.Deterministic("{name}", {moved}{name})'


def _stan(heading: list[str], priors: list[_Prior]) -> Iterator[str]:
    yield from (f"// {line}" for line in heading)
    yield "parameters {"
    for prior in priors:
        p, arguments = prior.fit.parameters, prior.arguments
        limits = [f"{side}={p[side]!r}" for side in ("lower", "upper") if side in p]
        limits = limits or [f"offset={arguments['mu']!r}", f"multiplier={arguments['sigma']!r}"]
        yield f"  real<{', '.join(limits)}> {prior.name};"
    yield "}\nmodel {"
    for prior in priors:
        yield from (f"  // {comment}" for comment in prior.comments)
        start, span = prior.frame
        moved = (
            f"({prior.name} {'-' if start > 0 else '+'} {abs(start)!r})" if start else prior.name
        )
        arguments_text = ", ".join(map(repr, prior.arguments.values()))
        yield f"  {moved}{f' / {span!r}' * (span != 1)} ~ {prior.fit.family}({arguments_text});"
    yield "}"


WRITERS = {"pymc": _pymc, "stan": _stan}
