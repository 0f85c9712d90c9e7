"use strict";
// A quantity's page. The address holds the filters, and the charts, table and downloads follow it.

const pool = JSON.parse(document.getElementById("pool").textContent);
const menus = [...document.querySelectorAll("#filters select")];
const table = document.getElementById("numbers");
const BINS = 60;

const chosen = () => menus.filter((menu) => menu.value !== "");
view.allows = (tags) =>
  chosen().every(({ name, value }) => tags[name] === value || (name === "method" && !tags.method));
view.description = () =>
  chosen().slice(1).map((menu) => `${menu.parentElement.firstChild.textContent}: ${menu.value}`);

// The same as warehouse/notation.py.
function write(value) {
  const { digits, power: usual } = pool.write;
  const power = usual > 0 && Math.abs(value) < 10 ** (usual - 3) ? 0 : usual;
  const scaled = Number((value / 10 ** power).toPrecision(12));
  if (!scaled) return "0";
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(Math.abs(scaled))), 0);
  const isFar = decimals > Math.max(8, digits + 4) || Math.abs(scaled) >= 1e15;
  const word = { 0: "", 6: " million", 9: " billion", 12: " trillion" }[power] ?? `e${power}`;
  const text = isFar
    ? value.toExponential(digits - 1)
    : scaled.toLocaleString("en", { maximumFractionDigits: decimals, roundingMode: "halfEven" }) + word;
  return text.replaceAll("-", "−");
}

// The same as udfs/scales.py.
function fromWorking(t) {
  const { scale, upper, lower_floor, upper_floor } = pool.frame;
  const lower = pool.frame.lower ?? 0;
  if (scale === "linear") return t;
  if (t <= (lower_floor ?? -Infinity) + 1e-12) return lower;
  if (t >= (upper_floor ?? Infinity) - 1e-12) return upper;
  if (scale === "count") return Math.expm1(t);
  return lower + (scale === "log" ? Math.exp(t) : (upper - lower) / (1 + Math.exp(-t)));
}

function runCdf([knots, chances], t) {
  const n = knots.findLastIndex((knot) => knot <= t);
  if (n < 0 || n === knots.length - 1) return n < 0 ? 0 : 1;
  return chances[n] + ((chances[n + 1] - chances[n]) * (t - knots[n])) / (knots[n + 1] - knots[n]);
}

const mean = (items, f) => items.reduce((sum, item) => sum + f(item), 0) / items.length;
const cdf = (models, t) => mean(models, ({ runs }) => mean(runs, (run) => runCdf(run, t)));

// Find the first knot that reaches the level. Up to it the CDF is a line, or else it jumps there.
function quantile(models, level) {
  const knots = [...new Set(models.flatMap(({ runs }) => runs.flatMap(([own]) => own)))].sort((a, b) => a - b);
  let [low, high] = [-1, knots.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (cdf(models, knots[middle]) >= level - 1e-12) high = middle;
    else low = middle;
  }
  if (low < 0) return knots[0];
  const [a, b] = [knots[low], knots[high]];
  const rise = 2 * (cdf(models, (a + b) / 2) - cdf(models, a));
  return rise > 0 ? Math.min(b, a + ((b - a) * (level - cdf(models, a))) / rise) : b;
}

function poolShown() {
  const models = pool.models.filter(({ tags }) => view.allows(tags));
  const [start, end] = charts.density.parameters.domain;
  const edges = Array.from({ length: models.length && BINS + 1 }, (_, n) => start + ((end - start) * n) / BINS);
  const levels = edges.map((edge) => cdf(models, edge));
  charts.density.datasets = charts.cdf.datasets = {
    points: edges.map((value, n) => {
      const bin = Math.min(n, BINS - 1);
      return { value, level: levels[n], mass: levels[bin + 1] - levels[bin] };
    }),
  };
  const [low, median, high] = models.length ? [0.05, 0.5, 0.95].map((p) => write(fromWorking(quantile(models, p)))) : [];
  document.getElementById("together").textContent = models.length
    ? `With each model counting equally, the pool's median is ${median}, and its 90% interval runs from ${low} to ${high}.`
    : "No model matches the filters.";
}

function follow() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const menu of menus) {
    menu.selectedIndex = Math.max([...menu.options].findIndex(({ value }) => value === saved.get(menu.name)), 0);
  }
  for (const part of document.querySelectorAll("[data-method]")) part.hidden = part.dataset.method !== menus[0].value;
  for (const notice of document.querySelectorAll("[data-cuts]")) {
    const { cuts, cells } = charts[notice.dataset.cuts].datasets;
    notice.hidden = !cuts.some(({ row }) => view.allows(cells[row].tags));
  }
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) row.hidden = !view.allows(JSON.parse(row.dataset.tags));
  const n = rows.filter((row) => !row.hidden).length;
  document.getElementById("count").textContent = n ? `Showing ${n} of ${charts.pooled.datasets.cells.length}.` : "No model matches.";
  poolShown();
  for (const place of drawn.keys()) draw(place);
}

function csvCell(text) {
  const defused = /^\s*[=+@-]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it
  return `"${defused.replaceAll('"', '""')}"`;
}

document.getElementById("save-csv").addEventListener("click", () => {
  const about = `${menus[0].selectedOptions[0].text}. ${document.getElementById("about").textContent}`.trim();
  const lines = [...table.rows]
    .filter((row) => !row.hidden)
    .map((row, n) => [...[...row.cells].map((cell) => cell.dataset.sort ?? csvCell(cell.textContent)), csvCell(n ? about : "Summary")]);
  const file = new Blob(["\ufeff", lines.map((line) => `${line.join(",")}\n`).join("")], { type: "text/csv" });
  saveFile(URL.createObjectURL(file), ".csv");
});
document.getElementById("filters").addEventListener("change", () => {
  history.replaceState(null, "", `#${new URLSearchParams(chosen().map(({ name, value }) => [name, value]))}`);
  follow();
});
window.addEventListener("hashchange", follow);
window.addEventListener("pageshow", (event) => event.persisted && follow());
follow();
