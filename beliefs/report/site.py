"""Write the report's files, and put them in place in one step."""

import itertools
import re
import shutil
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from beliefs.marts import check_database, open_marts
from beliefs.report import charts, panel_pages, study_pages
from beliefs.report.catalog import Catalog, Page, Row
from ingest.secrets import Masker
from warehouse.errors import StudyError
from warehouse.study import Study
from warehouse.terminal import warn

_HERE = Path(__file__).parent
_MOST_FIGURE_ROWS = 200


def write_report(study: Study) -> Path:
    """Write the report afresh, and return its first page."""
    target, draft = study.report, study.scratch / "report"
    if target.exists() and any(target.iterdir()) and not (target / "assets/report.js").exists():
        raise StudyError(f"{target} holds files that are not a report. Move them elsewhere.")
    check_database(study)
    warnings: list[str] = []
    with study.lock("report"), open_marts(study, None, warnings.append) as connection:
        catalog = Catalog(connection, is_stale=bool(warnings))
        for warning in warnings:
            warn(warning)
        if not catalog.models:
            raise StudyError(
                "The marts hold no runs. Import or elicit some, and run `beliefs build`."
            )
        shutil.rmtree(draft, ignore_errors=True)
        _Site(catalog, draft).write(study.exports)
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
    return target / "index.html"


class _Site:
    def __init__(self, catalog: Catalog, folder: Path) -> None:
        self.catalog, self.folder, self.specs = catalog, folder, charts.specifications()
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters.update(
            number=_number,
            exact=lambda x: "—" if x is None else f"{x:.15g}".replace("-", "−"),
            percent=lambda x: "—" if x is None else f"{x:.0%}",
            fact=lambda row: row["text_value"] or format(row["value"], row["number_format"]),
            masked=Masker().for_sharing(folder.parent.parent),
            undefused=lambda cell: re.sub(r"^'(?=\s*[=+@-])", "", cell),
        )

    def write(self, exports: Path) -> None:
        catalog = self.catalog
        entries = study_pages.current_exports(catalog, exports)
        tables = list(study_pages.tables(entries, exports))
        sections = [
            study_pages.overview(catalog),
            Page(
                "quantities.html",
                "quantities",
                "Quantities",
                {"pools": catalog.grouped("from panel_beliefs", "quantity_id")},
            ),
            Page("models.html", "models", "Models"),
            *study_pages.top_rates(catalog),
            *study_pages.calibration(catalog),
            *study_pages.robustness(catalog),
            *study_pages.claims(catalog),
            *tables[:1],
        ]
        self.templates.globals.update(catalog=catalog, study=catalog.study, sections=sections)
        details = (panel_pages.quantity_pages, panel_pages.model_pages, panel_pages.run_pages)
        for page in itertools.chain(sections, tables[1:], *(pages(catalog) for pages in details)):
            self._write_page(page)

        for entry, suffix in itertools.product(entries, (".csv", ".md", ".tex")):
            if (file := exports / f"{entry['stem']}{suffix}").exists():
                self._save(f"downloads/{file.name}", file.read_bytes())
        for file in (_HERE / "assets").iterdir():
            self._save(f"assets/{file.name}", file.read_bytes())
        self._save("assets/vega.js", vl_convert.javascript_bundle().encode())  # type: ignore[call-arg]
        specs = self.templates.from_string("const SPECS = {{ specs | tojson }};").render(
            specs=self.specs
        )
        self._save("assets/charts.js", specs.encode())

    def _write_page(self, page: Page) -> None:
        figures = {
            name: stem
            for name, stem in page.figures.items()
            if name in page.charts and self._write_figure(page, page.charts[name], stem)
        }
        template = self.templates.get_template(f"{page.template}.html")
        root = "../" * page.path.count("/")
        self._save(
            page.path, template.render(page.values, page=page, root=root, figures=figures).encode()
        )

    def _write_figure(self, page: Page, chart: Row, stem: str) -> bool:
        """Save a chart as it first appears, without links, unless it would not fit on a page."""
        datasets = {
            name: [row | {"href": None} for row in rows if row.get("method", "pooled") == "pooled"]
            for name, rows in chart["datasets"].items()
        }
        parameters = {"order": [row["label"] for row in datasets.get("cells", [])]} | chart[
            "parameters"
        ]
        if max(len(parameters["order"]), len(parameters.get("columns", []))) > _MOST_FIGURE_ROWS:
            return False
        spec, study = self.specs[chart["kind"]], self.catalog.study
        about = "Synthetic data. " * study["is_synthetic"]
        about += f"{study['reading'].capitalize()} reading." * study["has_two_readings"]
        spec = (
            {"width": 560}
            | spec
            | {
                "datasets": datasets,
                "params": [
                    each | {"value": parameters.get(each["name"], each["value"])}
                    for each in spec["params"]
                ],
                "title": {"text": page.title, "subtitle": [about, *_key(chart["kind"], datasets)]},
                "padding": 16,
            }
        )
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
        self._save(f"figures/{stem}.svg", svg.encode())
        self._save(f"figures/{stem}.png", vl_convert.svg_to_png(svg, scale=2))
        return True

    def _save(self, path: str, content: bytes) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _key(kind: str, datasets: dict[str, list[Row]]) -> list[str]:
    """Say what a strip plot's marks mean, since a saved figure has no page around it."""
    if kind != "strip":
        return []
    extras = {
        "runs": "Small dots: runs.",
        "band": "Shade: review range.",
        "marks": "Dashes: reference values.",
    }
    widths = "50% and 90% intervals" if datasets["runs"] else "90% intervals"
    return [
        f"Centers with pooled {widths}.",
        " ".join(text for name, text in extras.items() if datasets[name]),
    ]


def _number(value: Any) -> str:
    if value is None:
        return "—"
    if isinstance(value, int) or 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    return f"{round(value, 9) + 0.0:.4g}".replace("-", "−")
