"use strict";
// Pools the models that a quantity's page shows, each time that its filters change.

const pool = JSON.parse(document.getElementById("pool").textContent);
const BINS = 60;

// The same as warehouse/exporting/notation.py.
function write(value, { digits, power: usual } = pool.write) {
  const power = usual > 0 && Math.abs(value) < 10 ** (usual - 3) ? 0 : usual;
  const scaled = Number((value / 10 ** power).toPrecision(12));
  if (!scaled) return "0";
  const rounded = (x, options) => x.toLocaleString("en", { roundingMode: "halfEven", ...options });
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(Math.abs(scaled))), 0);
  const fixed = rounded(scaled, { maximumFractionDigits: Math.min(decimals, 100) });
  const isFar = (fixed.split(".")[1] ?? "").length > Math.max(8, digits + 4) || Math.abs(scaled) >= 1e15;
  const word = { 0: "", 6: " million", 9: " billion", 12: " trillion" }[power];
  const text = isFar || word === undefined
    ? rounded(Number(value.toPrecision(12)), { notation: "scientific", maximumSignificantDigits: digits }).toLowerCase()
    : fixed + word;
  return text.replaceAll("-", "−");
}

// The same as beliefs/scales.py.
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

view.onChange = () => {
  const models = pool.models.filter(({ tags }) => isShown(tags));
  charts.density.parameters = charts.cdf.parameters = axesOf("pooled").shown;
  charts.density.nShown = charts.cdf.nShown = models.length;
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
    ? `With ${models.length > 1 ? `each of these ${models.length} counting equally` : "this one alone"}, the pool's median is ${median}, and its 90% interval runs from ${low} to ${high}.`
    : "Nobody who is shown is in the pool.";
};
