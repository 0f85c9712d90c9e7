"""Write the report's files, and put them in place in one step."""

import contextlib
import itertools
import json
import shutil
from importlib.metadata import version
from pathlib import Path

import jinja2
import vl_convert
from platformdirs import user_cache_path

from beliefs.marts import build_command, check_database, is_mixed, open_marts
from beliefs.report.catalog import Catalog
from beliefs.report.drawing import charts
from beliefs.report.drawing.figures import check_renderer, figure_files
from beliefs.report.drawing.plots import Chart
from beliefs.report.findings import findings
from beliefs.report.pages import (
    audits,
    effects,
    exports,
    facts,
    models,
    overview,
    quantities,
    question,
    runs,
    skill,
    survey,
)
from beliefs.report.words import counted
from warehouse.errors import StudyError
from warehouse.exporting.units import UNITS
from warehouse.files import check_free, is_litter, replacing
from warehouse.issue_kinds import slips_left_out
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor
from warehouse.terminal import warn

_HERE = Path(__file__).parent


def write_report(study: StudyFolder) -> Path:
    """Write the report afresh, and return its first page."""
    target, draft = study.report, study.scratch / "report"
    files = [file for file in target.rglob("*") if not is_litter(file.relative_to(target))]
    if files and not (target / "assets/report.js").exists():
        raise StudyError(f"{target} holds files that are not a report. Move them elsewhere.")
    check_database(study)
    check_renderer()
    warnings: list[str] = []
    with study.lock("report"), open_marts(study, None, warnings.append) as connection:
        if is_mixed(connection):  # its pages would disagree even on who is in the study
            raise StudyError(
                "The last build was partial or failed, so some results are from older answers or "
                f"files than others. Run {build_command(study)} first."
            )
        tables, downloads = exports.current(connection, study.exports)
        catalog = Catalog(connection, Redactor.of(study, connection), tables)
        for warning in warnings:
            warn(warning)
        if not catalog.models:
            raise StudyError(
                "The marts hold no runs. Import or elicit some, and run `beliefs build`."
            )
        shutil.rmtree(draft, ignore_errors=True)
        _Site(catalog, draft, is_stale=bool(warnings)).write(downloads)
        check_free(files)
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
    return target / "index.html"


def _vega() -> bytes:
    """Return the charting library. Bundling it takes over a second, so it is kept for next time."""
    file = user_cache_path("beliefs") / f"vega-{version('vl-convert-python')}.js"
    with contextlib.suppress(OSError):
        return file.read_bytes()
    bundle: bytes = vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_bytes(bundle)
    return bundle


class _Site:
    def __init__(self, catalog: Catalog, folder: Path, is_stale: bool) -> None:
        self.catalog, self.folder, self.specs = catalog, folder, charts.specifications()
        self.saved: set[str] = set()  # the figures so far
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.globals.update(
            catalog=catalog,
            study=catalog.study,
            counted=counted,
            units=UNITS,
            saved=self.saved,
            is_stale=is_stale,
            mislabelled=audits.mislabelled(catalog),
            slips_left_out=slips_left_out,
        )
        catalog.terms = vars(self.templates.get_template("terms.html").module)["TERMS"]

    def write(self, downloads: list[Path]) -> None:
        catalog = self.catalog
        pages = [
            quantities.quantities(catalog),
            models.models(catalog),
            *survey.survey(catalog),
            *effects.effects(catalog),
            *effects.rounds(catalog),
            *skill.skill(catalog),
            *quantities.top_rates(catalog),
            *audits.robustness(catalog),
            *audits.claims(catalog),
            *audits.rereading(catalog),
            *audits.cautions(catalog),
            *exports.tables(catalog, downloads),
        ]
        catalog.sections = {"index": "Overview"} | {
            page.path.removesuffix(".html"): page.title for page in pages if "/" not in page.path
        }
        found = self.templates.globals["findings"] = findings(catalog)
        for page in itertools.chain(
            pages,
            [overview.overview(catalog, pages, found)],
            facts.cited_facts(catalog, found),
            question.question_pages(catalog),
            models.model_pages(catalog),
            runs.run_pages(catalog),
        ):
            for chart in page.figures:
                self._write_figure(chart)
            html = self.templates.get_template(f"{page.template}.html").render(
                page.values, page=page, root="../" * page.path.count("/")
            )
            self._save(page.path, html.encode())

        for file in downloads:
            self._save(f"downloads/{file.name}", file.read_bytes())
        for file in (_HERE / "assets").iterdir():
            self._save(f"assets/{file.name}", file.read_bytes())
        self._save("assets/vega.js", _vega())
        self._save("assets/charts.js", f"const SPECS = {json.dumps(self.specs)};".encode())

    def _write_figure(self, chart: Chart) -> None:
        is_synthetic = self.catalog.study["is_synthetic"]
        for suffix, content in figure_files(chart, self.specs[chart.kind], is_synthetic):
            self._save(f"figures/{chart.name}.{suffix}", content)
            self.saved.add(chart.name)

    def _save(self, path: str, content: bytes) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
