"""Write the report's files, and put them in place in one step."""

import contextlib
import itertools
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import jinja2
import vl_convert
from platformdirs import user_cache_path

from beliefs.marts import build_command, check_database, is_mixed, open_marts
from beliefs.report import page
from beliefs.report.catalog import Catalog
from beliefs.report.drawing import charts
from beliefs.report.drawing.figures import check_renderer, figure_files
from beliefs.report.findings.wording import cited_facts, findings
from beliefs.report.page import Page, Row
from beliefs.report.pages import audits, effects, models, skill
from beliefs.report.pages.exports import tables
from beliefs.report.pages.overview import overview
from beliefs.report.pages.quantities import quantities, top_rates
from beliefs.report.pages.question import quantity_pages
from beliefs.report.pages.runs import run_pages
from warehouse.errors import StudyError
from warehouse.files import check_free, is_litter, replacing
from warehouse.issue_kinds import ISSUE_KINDS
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
        catalog = Catalog(connection, study.exports, bool(warnings), Redactor.of(study, connection))
        for warning in warnings:
            warn(warning)
        if not catalog.models:
            raise StudyError(
                "The marts hold no runs. Import or elicit some, and run `beliefs build`."
            )
        shutil.rmtree(draft, ignore_errors=True)
        _Site(catalog, draft).write(study.exports)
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
    def __init__(self, catalog: Catalog, folder: Path) -> None:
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
        self.templates.filters.update(
            undefused=lambda text: re.sub(r"^'(?=\s*[=+@-])", "", text),
            trait_title=models.trait_title,
            headings=_headings,
        )
        self.templates.globals.update(
            catalog=catalog,
            study=catalog.study,
            show=page,
            saved=self.saved,
            issue_kinds=ISSUE_KINDS,
        )

    def write(self, exports: Path) -> None:
        catalog = self.catalog
        pages = [
            quantities(catalog),
            models.models(catalog),
            *effects.effects(catalog),
            *effects.rounds(catalog),
            *skill.skill(catalog),
            *top_rates(catalog),
            *audits.robustness(catalog),
            *audits.claims(catalog),
            *audits.rereading(catalog),
            *audits.cautions(catalog),
            *tables(catalog, exports),
        ]
        catalog.sections = {"index": "Overview"} | {
            each.path.removesuffix(".html"): each.title for each in pages if "/" not in each.path
        }
        self.templates.globals["findings"] = findings(catalog)
        details = (cited_facts, quantity_pages, models.model_pages, run_pages)
        for each in itertools.chain([overview(catalog)], pages, *(d(catalog) for d in details)):
            self._write_page(each)

        files = [f"{stem}.{suffix}" for stem in catalog.tables for suffix in ("csv", "md", "tex")]
        for name in [*files, "_variables.yml", "facts-macros.tex"]:
            if (exports / name).exists() and name not in catalog.edited:
                self._save(f"downloads/{name}", (exports / name).read_bytes())
        for file in (_HERE / "assets").iterdir():
            self._save(f"assets/{file.name}", file.read_bytes())
        self._save("assets/vega.js", _vega())
        specs = self.templates.from_string("const SPECS = {{ specs | tojson }};").render(
            specs=self.specs
        )
        self._save("assets/charts.js", specs.encode())

    def _write_page(self, page: Page) -> None:
        for name in filter(page.charts.__contains__, page.figures):
            self._write_figure(page.charts[name])
        drawn = {name: chart | {"table": None} for name, chart in page.charts.items()}
        html = self.templates.get_template(f"{page.template}.html").render(
            page.values, page=page, drawn=drawn, root="../" * page.path.count("/")
        )
        self._save(page.path, html.encode())

    def _write_figure(self, chart: Row) -> None:
        study, name = self.catalog.study, chart["name"]
        about = "Synthetic data." if study["is_synthetic"] else ""
        files = figure_files(chart, self.specs[chart["kind"]], about, study["is_synthetic"])
        for suffix, content in files:
            self._save(f"figures/{name}.{suffix}", content)
            self.saved.add(name)

    def _save(self, path: str, content: bytes) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _headings(rows: list[Row]) -> list[str]:
    """Return a table's headings, without those of columns that are empty."""
    names = dict.fromkeys(name for row in rows for name in row if name not in ("_tags", "_id"))
    return [name for name in names if any(row.get(name) for row in rows)]
