"use strict";
// What every page has: the skip link, and tables that sort, search and say when they scroll.

// The address holds a page's filters, so skipping must leave it alone.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});

function sortKey(cell) {
  if (cell.dataset.sort) return Number(cell.dataset.sort);
  const text = cell.textContent.trim();
  const pattern = /^[[$]?([-+]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?)(?![\w.])( [mb]illion| trillion)?/;
  const [, digits, word] = text.replaceAll("−", "-").match(pattern) ?? [];
  const size = { " million": 1e6, " billion": 1e9, " trillion": 1e12 }[word] ?? 1;
  return digits ? Number(digits.replaceAll(",", "")) * size : text;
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
    for (const [, row] of rows) body.append(row);
  });
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

for (const region of document.querySelectorAll(".scroll")) {
  const rows = [...region.querySelectorAll(".data:not(#numbers) tbody tr")];
  if (rows.length > 35) {
    const search = element("input", { type: "search", placeholder: "Search this table", autocomplete: "off" });
    search.ariaLabel = search.placeholder;
    search.addEventListener("input", () => {
      const wanted = search.value.trim().toLowerCase();
      for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
    });
    region.before(search);
  }
  const hint = element("p", { className: "note hint", textContent: "Scroll sideways for more →", hidden: true });
  region.before(hint);
  new ResizeObserver(() => (hint.hidden = region.scrollWidth <= region.clientWidth + 1)).observe(region);
}

// The heat map is one stop for the Tab key, and the arrow keys move within it.
const squares = [...document.querySelectorAll(".square")];
squares.forEach((square, place) => (square.tabIndex = place ? -1 : 0));
document.getElementById("heat")?.addEventListener("keydown", (event) => {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const start = event.target.closest("td");
  if (!move || !start) return;
  event.preventDefault();
  for (let steps = 1, cell = start; cell; steps++) {
    const row = event.currentTarget.rows[start.parentElement.rowIndex + steps * move[0]];
    cell = row?.cells[start.cellIndex + steps * move[1]];
    const square = cell?.querySelector(".square");
    if (square) {
      [event.target.tabIndex, square.tabIndex] = [-1, 0];
      return square.focus();
    }
  }
});
