"use strict";
// A question's page. The address holds the filters, and the charts, table and downloads follow it.

const menus = [...document.querySelectorAll("#filters select")];
const table = document.getElementById("numbers");

const chosen = () => menus.filter((menu) => menu.value !== "").map(({ name, value }) => [name, value]);
view.filters = chosen;

function follow() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const menu of menus) {
    menu.selectedIndex = Math.max([...menu.options].findIndex(({ value }) => value === saved.get(menu.name)), 0);
  }
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) row.hidden = !isShown(JSON.parse(row.dataset.tags));
  const n = rows.filter((row) => !row.hidden).length;
  if (menus.length) document.getElementById("count").textContent = n ? `Showing ${n} of ${rows.length}.` : "None matches.";
  view.onChange?.();
  for (const place of drawn.keys()) draw(place);
}

function csvCell(text) {
  const defused = /^\s*[=+@-]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it
  return `"${defused.replaceAll('"', '""')}"`;
}

document.getElementById("save-csv").addEventListener("click", () => {
  const about = document.getElementById("about").textContent.trim(); // says if the data are synthetic
  const field = (cell) => cell.dataset.sort ?? csvCell((cell.querySelector("a") ?? cell).textContent.replace(/^—$/, ""));
  const lines = [...table.rows]
    .filter((row) => !row.hidden)
    .map((row, n) => [...[...row.cells].map(field), ...(about ? [csvCell(n ? about : "Data")] : [])]);
  const file = new Blob(["\ufeff", lines.map((line) => `${line.join(",")}\n`).join("")], { type: "text/csv" });
  saveFile(URL.createObjectURL(file), charts.pooled.name, "csv");
});
document.getElementById("filters").addEventListener("change", () => {
  history.replaceState(history.state, "", `#${new URLSearchParams(chosen())}`);
  follow();
});
window.addEventListener("hashchange", follow);
window.addEventListener("pageshow", (event) => event.persisted && follow());
follow();
