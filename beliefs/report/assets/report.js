"use strict";
// What every page has: the skip link, and tables that sort, search and say when they scroll.

// The address holds a page's filters, so skipping must leave it alone.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});

// A sort and an open panel belong to the visit, so that Back and a reload keep them.
const remembered = (key) => history.state?.[key];
const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");

document.querySelectorAll("details").forEach((panel, place) => {
  panel.open = remembered(`panel-${place}`) ?? panel.open;
  panel.querySelector("summary").addEventListener("click", () => remember(`panel-${place}`, !panel.open));
});

const sortKey = (cell) => (cell.dataset.sort ? Number(cell.dataset.sort) : cell.textContent.trim());

function sortBy(header, sign) {
  const body = header.closest("table").tBodies[0];
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...body.rows].map((row) => [sortKey(row.cells[header.cellIndex]), row]);
  rows.sort(([a], [b]) => {
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
    return sign * (typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true }));
  });
  for (const [, row] of rows) body.append(row);
}

document.querySelectorAll(".data").forEach((table, place) => {
  const headers = table.tHead.rows[0].cells;
  for (const header of headers) {
    header.querySelector("button").addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      remember(`sort-${place}`, [header.cellIndex, sign]);
      sortBy(header, sign);
    });
  }
  const [column, sign] = remembered(`sort-${place}`) ?? [];
  if (headers[column]) sortBy(headers[column], sign);
});

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

for (const region of document.querySelectorAll(".scroll")) {
  const rows = [...region.querySelectorAll(".data:not(#numbers) tbody tr")];
  if (rows.length > 35) {
    const search = element("input", { type: "search", placeholder: "Search this table", autocomplete: "off" });
    search.ariaLabel = search.placeholder;
    const status = element("span", { className: "note", role: "status" });
    search.addEventListener("input", () => {
      const plain = (text) => text.trim().toLowerCase().replaceAll("−", "-");
      const wanted = plain(search.value);
      for (const row of rows) row.hidden = !plain(row.textContent).includes(wanted);
      const n = rows.filter((row) => !row.hidden).length;
      status.textContent = !wanted ? "" : n ? ` Showing ${n} of ${rows.length} rows.` : " No row matches.";
    });
    region.before(search, status);
  }
  const hint = element("p", { className: "note hint", textContent: "Scroll sideways for more →", hidden: true });
  region.before(hint);
  new ResizeObserver(() => (hint.hidden = region.scrollWidth <= region.clientWidth + 1)).observe(region);
}

// Headings stay in view. CSS cannot make them stick from inside a region that scrolls sideways.
window.addEventListener("scroll", () => {
  for (const head of document.querySelectorAll(".scroll thead")) {
    const { top, height } = head.parentElement.getBoundingClientRect();
    head.style.translate = `0 ${Math.max(Math.min(-top, height - 2 * head.offsetHeight), 0)}px`;
  }
});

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
