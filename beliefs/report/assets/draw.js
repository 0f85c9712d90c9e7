"use strict";
// Draws a page's charts, and saves them as they stand.

const charts = JSON.parse(document.getElementById("charts").textContent);
const drawn = new Map();
// quantity.js replaces these, to follow its filters.
const view = { allows: () => true, description: () => [] };

function specification(name) {
  const { kind, datasets, parameters } = charts[name];
  const cells = datasets.cells?.filter((row) => view.allows(row.tags ?? {}));
  const shown = new Set(cells?.map((row) => row.row));
  const spec = structuredClone(SPECS[kind]);
  for (const each of spec.params) each.value = parameters[each.name] ?? each.value;
  spec.datasets = {};
  for (const [key, rows] of Object.entries(cells ? { ...datasets, cells } : datasets)) {
    spec.datasets[key] = rows
      .filter((row) => !("row" in row) || shown.has(row.row))
      .map((row) => ({ ...row, href: row.href ? document.body.dataset.root + row.href : undefined }));
  }
  if (parameters.step) spec.height = parameters.step * shown.size;
  return (cells ?? datasets.points)?.length ? spec : null;
}

async function draw(place) {
  const width = place.clientWidth;
  const spec = width ? specification(place.id) : null;
  const target = document.createElement("div");
  drawn.get(place)?.result?.then((result) => result.finalize());
  place.replaceChildren(target);
  const sized = { ...spec, width: width - 4, autosize: { type: "fit-x", contains: "padding" } };
  const result = spec && vegaEmbed(target, sized, { renderer: "svg", actions: false, logLevel: 1 });
  drawn.set(place, { width, result });
}

function saveFile(address, suffix) {
  const name = document.querySelector("h1").textContent.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  element("a", { href: address, download: `${name.slice(0, 80)}${suffix}` }).click();
}

async function saveChart(name, format) {
  const spec = specification(name);
  if (!spec) return;
  const about = document.getElementById("about").textContent.trim();
  const subtitle = [about, ...view.description(), ...charts[name].key].filter(Boolean);
  const title = { text: document.querySelector("h1").textContent, subtitle };
  for (const rows of Object.values(spec.datasets)) for (const row of rows) delete row.href;
  const result = await vegaEmbed(document.createElement("div"), { ...spec, title, width: 560, padding: 16 });
  saveFile(await result.view.toImageURL(format, 2), `-${name}.${format}`);
  result.finalize();
}

// A chart is drawn when it first has room, and again when its room changes.
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.clientWidth !== (drawn.get(target)?.width ?? 0)) requestAnimationFrame(() => draw(target));
  }
});
for (const place of document.querySelectorAll(".chart")) {
  observer.observe(place);
  for (const button of place.parentElement.querySelectorAll("[data-save]")) {
    button.addEventListener("click", () => saveChart(place.id, button.dataset.save));
  }
}
