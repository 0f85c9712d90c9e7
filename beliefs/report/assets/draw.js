"use strict";
// Draws a page's charts, and saves them as they stand.

const places = [...document.querySelectorAll(".chart")];
const charts = Object.fromEntries(places.map((place) => [place.id, JSON.parse(place.dataset.chart)]));
const drawn = new Map();
const CUT =
  "An interval that ends in an arrowhead is far longer than the others, and runs off the chart. " +
  "The table gives its ends, and a saved picture shows it whole.";
// filters.js replaces this with the [name, value] of each menu that is set.
const view = { filters: () => [] };
const isShown = (tags = {}) => view.filters().every(([name, value]) => tags?.[name] === value);

// Each filter has an axis that fits its models, so the shortest fits those that pass them all.
function axesOf(name) {
  const length = ({ shown, whole }) => (whole ?? shown).domain[1] - (whole ?? shown).domain[0];
  const fits = ({ tag }) => !tag || view.filters().some(([key, value]) => key === tag[0] && value === tag[1]);
  return charts[name].axes.filter(fits).reverse().sort((a, b) => length(a) - length(b))[0] ?? {};
}

// A caption counts those who are shown.
function captionOf(name) {
  const { caption, everyone, datasets, nShown } = charts[name];
  if (!view.filters().length) return caption;
  const cells = datasets.cells?.filter((row) => row.model_id && isShown(row.tags));
  const n = nShown ?? new Set(cells?.map((row) => row.model_id)).size;
  const which = view.filters().map(([key, value]) => `${key}: ${value}`).join(" and ");
  return `${caption.replace(`of ${everyone}`, () => `of ${n} of the ${everyone}`)} They are those with ${which}.`;
}

// The report's figures.py does the same, for the width of a manuscript.
function specification(name, width, isWhole = false) {
  const { kind, datasets } = charts[name];
  const { shown: axis, whole } = axesOf(name);
  const parameters = { ...charts[name].parameters, ...((isWhole && whole) || axis) };
  const cells = datasets.cells?.filter((row) => isShown(row.tags));
  const shown = new Set(cells?.map((row) => row.row ?? row.panel));
  const spec = structuredClone(SPECS[kind]);
  for (const each of spec.params) each.value = parameters[each.name] ?? each.value;
  spec.datasets = {};
  for (const [key, rows] of Object.entries(cells ? { ...datasets, cells } : datasets)) {
    spec.datasets[key] = rows
      .filter((row) => !("row" in row) || shown.has(row.row))
      .map((row) => ({ ...row, href: row.href && !isWhole ? document.body.dataset.root + row.href : undefined }));
  }
  if (!(cells ?? datasets.points)?.length) return null;
  if (parameters.step) spec.height = parameters.step * shown.size;
  if (!spec.facet) return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
  const { gutter = 0, tickLabels = ["100%"] } = parameters;
  const room = width - (gutter ? 10 : 55 + 7 * Math.max(...tickLabels.map((label) => label.length)));
  spec.columns = Math.max(Math.min(Math.floor(room / Math.max(125, gutter + 100)), shown.size, gutter ? 4 : 6), 1);
  spec.spec.width = Math.min(room / spec.columns - gutter - spec.config.facet.spacing, 250);
  return spec;
}

async function draw(place) {
  const width = place.clientWidth;
  const spec = width ? specification(place.id, width - 4) : null;
  const target = document.createElement("div");
  drawn.get(place)?.result?.then((result) => result.finalize());
  place.replaceChildren(target);
  if (axesOf(place.id).whole) place.append(element("p", { className: "notice cut", textContent: CUT }));
  if (charts[place.id].everyone) {
    place.ariaLabel = captionOf(place.id);
    place.parentElement.querySelector(".caption")?.replaceChildren(place.ariaLabel);
    // The files for a manuscript have everyone.
    place.parentElement.querySelector(".files")?.toggleAttribute("hidden", view.filters().length > 0);
  }
  const result = spec && vegaEmbed(target, spec, { renderer: "svg", actions: false, logLevel: 1 });
  drawn.set(place, { width, result });
}

// A file is named for what it shows, with the filters that chose it.
function saveFile(address, stem, format) {
  const name = [stem, ...view.filters().flat()].join("-").toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, "-");
  element("a", { href: address, download: `${name.slice(0, 180)}.${format}` }).click();
}

// A picture leaves its page behind, so it takes its caption along.
async function saveChart(name, format) {
  const spec = specification(name, 624, true);
  if (!spec) return;
  const caption = `${captionOf(name)} ${document.getElementById("about").textContent}`;
  const text = caption.trim().match(/\S.{0,90}(?=\s|$)|\S+/g);
  const title = { text, orient: "bottom", anchor: "start", offset: 14, fontSize: 12, fontWeight: "normal" };
  const result = await vegaEmbed(document.createElement("div"), { ...spec, title, padding: 8 });
  saveFile(await result.view.toImageURL(format, 3), charts[name].name, format);
  result.finalize();
}

// A chart is drawn when it first has room, and again when its room changes.
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.clientWidth !== (drawn.get(target)?.width ?? 0)) requestAnimationFrame(() => draw(target));
  }
});
for (const place of places) {
  // Room is kept for it, so that a link to a place further down does not land beside it.
  const { step, labels } = charts[place.id].parameters;
  if (step && !document.getElementById("filters")) place.style.minHeight = `${step * labels.length + 50}px`;
  observer.observe(place);
  for (const button of place.parentElement.querySelectorAll("[data-save]")) {
    button.addEventListener("click", () => saveChart(place.id, button.dataset.save));
  }
}
