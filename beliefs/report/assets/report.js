"use strict";
// Draws a page's charts, keeps the filters in the address, and sorts tables.

const root = document.body.dataset.root;
const charts = JSON.parse(document.getElementById("charts")?.textContent ?? "{}");
const filters = document.getElementById("filters");
const views = new Map();

function chosen() {
  return { method: "pooled", ...(filters && Object.fromEntries(new FormData(filters))) };
}

// A strip plot holds a row for each model and method; keep those that the filters allow.
function narrowed({ datasets, parameters }) {
  const wanted = Object.entries(chosen()).filter(([, value]) => value !== "");
  const cells = datasets.cells.filter((row) => wanted.every(([name, value]) => row[name] === value));
  if (filters) cells.sort((a, b) => a.center - b.center);
  const order = cells.map((row) => row.label);
  const shown = new Set(order);
  const count = document.getElementById("count");
  if (count) count.textContent = order.length ? `Showing ${order.length}.` : "No model matches.";
  return {
    datasets: { ...datasets, cells, runs: datasets.runs.filter((row) => shown.has(row.label)) },
    parameters: { ...parameters, order },
  };
}

async function draw(element) {
  const chart = charts[element.id];
  const { datasets, parameters } = chart.kind === "strip" ? narrowed(chart) : chart;
  const spec = structuredClone(SPECS[chart.kind]);
  const room = element.clientWidth;
  const values = { ...parameters, labelLimit: Math.min(parameters.labelLimit ?? 190, room * 0.38) };
  for (const each of spec.params) each.value = values[each.name] ?? each.value;
  spec.datasets = Object.fromEntries(
    Object.entries(datasets).map(([name, rows]) => [
      name,
      rows.map((row) => (row.href ? { ...row, href: root + row.href } : { ...row })),
    ]),
  );
  if (!spec.width && !spec.vconcat) {
    Object.assign(spec, { width: room - 12, autosize: { type: "fit-x", contains: "padding" } });
  }
  views.get(element)?.finalize();
  element.replaceChildren();
  if (values.order?.length === 0) return;
  const options = { renderer: "svg", actions: false, logLevel: 1 };
  views.set(element, await vegaEmbed(element.appendChild(document.createElement("div")), spec, options));
}

function drawAll() {
  document.querySelectorAll(".chart").forEach(draw);
}

function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const select of filters?.querySelectorAll("select") ?? []) {
    const options = [...select.options].map((option) => option.value);
    select.selectedIndex = Math.max(options.indexOf(saved.get(select.name)), 0);
  }
  drawAll();
}

filters?.addEventListener("change", () => {
  const set = Object.entries(chosen()).filter(([, value]) => value !== "");
  history.replaceState(null, "", `#${new URLSearchParams(set)}`);
  drawAll();
});
window.addEventListener("hashchange", () => location.hash.includes("=") && readAddress());
let lastWidth = window.innerWidth;
window.addEventListener("resize", () => {
  if (lastWidth !== (lastWidth = window.innerWidth)) drawAll();
});
readAddress();

function sortKey(cell) {
  const text = cell.textContent.trim();
  const number = text.replaceAll("−", "-").match(/^[[$]?([-+]?\d[\d,]*\.?\d*(e[-+]?\d+)?)(?![\w.])/);
  return number ? Number(number[1].replaceAll(",", "")) : text;
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const header = button.parentElement;
    const body = header.closest("table").tBodies[0];
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const rows = [...body.rows].map((row) => [sortKey(row.cells[header.cellIndex]), row]);
    rows.sort(([a], [b]) => {
      if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
      return sign * (typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true }));
    });
    body.append(...rows.map(([, row]) => row));
  });
}
