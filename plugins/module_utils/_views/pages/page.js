"use strict";
// The pages read in full without this script. It adds the filter and the buttons, and opens what a link points to.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filter = document.getElementById("filter");
const wordsOf = (item) => [item.textContent, item.dataset.words, item.closest(".part")?.dataset.words].join(" ");
const items = all(".item").map((item) => [item, wordsOf(item).toLowerCase()]);
const serviceOf = (item) => `${item.closest(".part").id} ${item.dataset.service}`;

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const [item, text] of items) item.hidden = !words.every((word) => text.includes(word));
  const withService = new Set(all(".task:not([hidden])").map(serviceOf));
  for (const row of all("tr.service")) row.hidden &&= !withService.has(serviceOf(row));
  for (const group of all(".group")) {
    group.hidden = words.length > 0 && !group.querySelector(".item:not([hidden])");
    if (group.matches("details") && words.length) group.open = true;
  }
  const counted = all(".item.counted");
  const shown = counted.filter((item) => !item.hidden).length;
  const share = `${shown} of ${counted.length} ${filter.dataset.noun}`;
  document.getElementById("matches").textContent = words.length ? share : "";
  const notice = document.getElementById("filtered");
  notice.hidden = !words.length;
  notice.textContent = `This is not the whole page: the filter "${filter.value.trim()}" leaves ${share}.`;
}

function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.closest("[hidden]")) {
    filter.value = "";
    applyFilter();
  }
  for (let around = target.closest("details"); around; around = around.parentElement.closest("details")) {
    around.open = true;
  }
  if (target.matches(".run")) all(".task", target).forEach((task) => (task.open = true));
  target.scrollIntoView();
}

document.getElementById("search").hidden = false;
filter.addEventListener("input", applyFilter);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.hash.slice(1));
});
addEventListener("hashchange", () => reveal(location.hash.slice(1)));

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details:not([open])");
  openedForPrint.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => openedForPrint.forEach((fold) => (fold.open = false)));

document.getElementById("open-all")?.addEventListener("click", ({ target }) => {
  const open = target.textContent === "Open all";
  all("details").forEach((fold) => (fold.open = open));
  target.textContent = open ? "Close all" : "Open all";
});

// A grid is one stop for the Tab key, and the arrow keys move within it.
for (const grid of all(".grid")) {
  const first = grid.querySelector("a");
  if (first) first.tabIndex = 0;
  grid.addEventListener("keydown", (event) => {
    const links = all("tr:not([hidden]) a", grid);
    const at = links.indexOf(event.target);
    const row = (link) => link.closest("tr");
    const gap = (link) => Math.abs(link.closest("td").cellIndex - event.target.closest("td").cellIndex);
    const inNextRow = (rest) => {
      const other = rest.filter((link) => row(link) !== row(event.target));
      return other.filter((link) => row(link) === row(other[0])).sort((a, b) => gap(a) - gap(b))[0];
    };
    const next = {
      ArrowRight: () => links[at + 1],
      ArrowLeft: () => links[at - 1],
      ArrowDown: () => inNextRow(links.slice(at)),
      ArrowUp: () => inNextRow(links.slice(0, at).reverse()),
    }[event.key]?.();
    if (!next) return;
    event.preventDefault();
    all("a", grid).forEach((link) => (link.tabIndex = link === next ? 0 : -1));
    next.focus();
  });
}

for (const button of all(".copy")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    // The newer clipboard interface is missing on a page that comes over plain HTTP.
    getSelection().selectAllChildren(button.previousElementSibling);
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy the selected text";
  });
}
reveal(location.hash.slice(1));
