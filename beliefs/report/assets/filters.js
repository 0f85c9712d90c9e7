"use strict";
// A question's page. The address holds the filters, and the charts, table and downloads follow it.

const menus = [...document.querySelectorAll("#filters select")];
const summary = menus.find((menu) => menu.name === "method");
const table = document.getElementById("numbers");
const N_FIRST_COLUMNS = 5; // in the CSV, these come before the column Summary

const chosen = () => menus.filter((menu) => menu.value !== "").map(({ name, value }) => [name, value]);
view.filters = () => chosen().filter(([name]) => name !== "method");

function follow() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const menu of menus) {
    menu.selectedIndex = Math.max([...menu.options].findIndex(({ value }) => value === saved.get(menu.name)), 0);
  }
  for (const part of document.querySelectorAll("[data-method]")) part.hidden = part.dataset.method !== summary.value;
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const tags = JSON.parse(row.dataset.tags);
    row.hidden = !isShown(tags) || tags.method !== summary?.value;
  }
  const n = rows.filter((row) => !row.hidden).length;
  document.getElementById("count").textContent = n ? `Showing ${n} of ${charts.pooled.datasets.cells.length}.` : "None matches.";
  view.onChange?.();
  for (const place of drawn.keys()) draw(place);
}

function csvCell(text) {
  const defused = /^\s*[=+@-]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it
  return `"${defused.replaceAll('"', '""')}"`;
}

document.getElementById("save-csv").addEventListener("click", () => {
  const about = `${summary?.selectedOptions[0].text ?? "Mean"}. ${document.getElementById("about").textContent}`.trim();
  const field = (cell) => cell.dataset.sort ?? csvCell((cell.querySelector("a") ?? cell).textContent.replace(/^—$/, ""));
  const lines = [...table.rows]
    .filter((row) => !row.hidden)
    .map((row, n) => [...row.cells].map(field).toSpliced(N_FIRST_COLUMNS, 0, csvCell(n ? about : "Summary")));
  const file = new Blob(["\ufeff", lines.map((line) => `${line.join(",")}\n`).join("")], { type: "text/csv" });
  saveFile(URL.createObjectURL(file), charts[summary?.value ?? "pooled"].name, "csv");
});
document.getElementById("filters").addEventListener("change", () => {
  history.replaceState(history.state, "", `#${new URLSearchParams(chosen())}`);
  follow();
});
window.addEventListener("hashchange", follow);
window.addEventListener("pageshow", (event) => event.persisted && follow());
follow();
