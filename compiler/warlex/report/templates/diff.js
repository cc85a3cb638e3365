"use strict";
// Filters and anchors. The page is complete without this script.
const byId = (id) => document.getElementById(id);
const controls = ["search", "faction", "change", "kind"].map(byId);
const MOST_TO_UNFOLD = 400;

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f’']/g, "").toLowerCase();

const entries = [...document.querySelectorAll(".change")].map((element) => {
  const faction = element.closest(".faction");
  const unit = element.closest(".unit");
  return {
    element,
    holders: [unit, element.closest(".rewordings"), faction].filter(Boolean),
    factions: (element.dataset.factions || faction.dataset.faction).split("|"),
    changes: element.dataset.change.split(" "),
    text: null,
  };
});
const holders = new Map(entries.flatMap((entry) => entry.holders).map((each) => [each, each.open]));

function textOf(entry) {
  if (entry.text === null) {
    const parts = entry.element.querySelectorAll(":scope > :not(.sources)");
    const title = entry.holders[0].firstElementChild;
    entry.text = fold([title, ...parts].map((part) => part.textContent).join(" ") + " " + entry.factions);
  }
  return entry.text;
}

function filter() {
  const [search, faction, change, kind] = controls.map((control) => control.value);
  const words = fold(search).split(/\s+/).filter(Boolean);
  const counts = new Map();
  let shown = 0;
  for (const entry of entries) {
    const matches =
      (!faction || entry.factions.includes(faction)) &&
      (!change || entry.changes.includes(change)) &&
      (!kind || entry.element.dataset.kind === kind) &&
      words.every((word) => textOf(entry).includes(word));
    entry.element.hidden = !matches;
    if (!matches) continue;
    shown += 1;
    for (const holder of entry.holders) counts.set(holder, (counts.get(holder) || 0) + 1);
  }
  const unfold = shown < entries.length && (Boolean(faction) || shown <= MOST_TO_UNFOLD);
  const wantsRewordings = words.length > 0 || change === "reworded";
  for (const [holder, openAtFirst] of holders) {
    holder.hidden = !counts.has(holder);
    if (holder.tagName !== "DETAILS") continue;
    holder.open = holder.matches(".faction") ? unfold || openAtFirst : wantsRewordings;
    holder.querySelector(".count").textContent = (counts.get(holder) || 0).toLocaleString("en");
  }
  byId("shown").value = `${shown.toLocaleString("en")} of ${entries.length.toLocaleString("en")}`;
  byId("nothing").hidden = shown > 0;
}

function clearFilters() {
  byId("filters").reset();
  filter();
}

function reveal(hash) {
  const target = [hash.slice(1), safelyDecoded(hash.slice(1))].map(byId).find(Boolean);
  if (!target) return;
  if (target.closest("[hidden]")) clearFilters();
  for (let part = target.closest("details"); part; part = part.parentElement.closest("details")) part.open = true;
  target.scrollIntoView();
}

function safelyDecoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

byId("filters").hidden = false;
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", () => {
  filter();
  if (byId("changes").getBoundingClientRect().top < 0) byId("changes").scrollIntoView();
});
byId("reset").addEventListener("click", clearFilters);
addEventListener("hashchange", () => reveal(location.hash));
// A link to where the address already points raises no hashchange.
addEventListener("click", (event) => {
  if (event.target.hash && event.target.hash === location.hash) reveal(location.hash);
});
filter();
reveal(location.hash);
