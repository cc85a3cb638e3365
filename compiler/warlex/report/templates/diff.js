"use strict";
// Search, filters and anchors. The filters live in the address's query. The page is complete without this script.
const byId = (id) => document.getElementById(id);
const controls = ["search", "faction", "change", "kind"].map(byId);
const MOST_TO_UNFOLD = 400;

// Text without case, accents, apostrophes, or the several ways to type an inch mark, a dash or an arrow.
const fold = (text) =>
  text
    .replace(/[“”„″]|''|’’/g, '"')
    .normalize("NFKD")
    .replace(/[\u0300-\u036f‘’']/g, "")
    .replace(/[‐–—−]/g, "-")
    .replace(/→/g, "->")
    .replace(/\s+/g, " ")
    .toLowerCase();

// Words, and phrases in quotation marks. A mark straight after a digit is an inch mark, unless it is the last.
const PHRASE_OR_WORD = /"((?:[^"]|(?<=\d)"(?=[^"]*\S"))+)"?|\S+/g;
const searchTerms = (query) => [...fold(query).matchAll(PHRASE_OR_WORD)].map((found) => found[1] ?? found[0]);

const entries = [...document.querySelectorAll(".change, .note")].map((element) => {
  const faction = element.closest(".faction");
  return {
    element,
    holders: [element.closest(".unit"), element.closest(".rewordings"), faction].filter(Boolean),
    faction: faction.dataset.faction,
    changes: element.dataset.change.split(" "),
    // A shared change is printed under each unit that has it, and counted once. A note is no change.
    identity: element.dataset.first,
    text: null,
  };
});
const holders = new Map(entries.flatMap((entry) => entry.holders).map((each) => [each, each.open]));
const unlisted = [...document.querySelectorAll("#unlisted li")];
const countChanges = (some) => new Set(some.map((entry) => entry.identity).filter(Boolean)).size;
const number = (count) => count.toLocaleString("en");

function textOf(entry) {
  if (entry.text === null) {
    const own = entry.identity ? entry.element.querySelectorAll(":scope > :not(.sources, .sharers)") : [entry.element];
    const parts = [entry.holders[0].querySelector("h4"), ...own];
    entry.text = fold(parts.map((part) => part.textContent).join(" ") + " " + entry.faction);
  }
  return entry.text;
}

function filter() {
  const [search, faction, change, kind] = controls.map((control) => control.value);
  const terms = searchTerms(search);
  const found = entries.filter((entry) => terms.every((term) => textOf(entry).includes(term)));
  const shown = found.filter(
    (entry) =>
      (!faction || entry.faction === faction) &&
      (!change || entry.changes.includes(change)) &&
      (!kind || entry.element.dataset.kind === kind),
  );
  const held = new Map([...holders.keys()].map((holder) => [holder, []]));
  for (const entry of shown) for (const holder of entry.holders) held.get(holder).push(entry);
  const visible = new Set(shown);
  for (const entry of entries) entry.element.hidden = !visible.has(entry);
  const filtered = controls.some((control) => control.value);
  const unfold = filtered && (Boolean(faction) || shown.length <= MOST_TO_UNFOLD);
  for (const [holder, openAtFirst] of holders) {
    holder.hidden = held.get(holder).length === 0;
    if (holder.tagName !== "DETAILS") continue;
    holder.open = holder.matches(".faction") ? unfold || openAtFirst : terms.length > 0 || change === "reworded";
    holder.querySelector(".count").textContent = number(countChanges(held.get(holder)));
  }
  byId("shown").value = `${number(countChanges(shown))} of ${number(countChanges(entries))}`;
  explain(terms, faction, found.length, shown.length);
}

// Says why nothing matches, and shows the units that the search names although they have no change.
function explain(terms, faction, found, shown) {
  let named = 0;
  for (const item of unlisted) {
    const name = fold(item.querySelector("b").textContent + " " + item.dataset.faction);
    const matches = terms.every((term) => name.includes(term));
    if (matches) found += terms.length > 0;
    item.hidden = !matches || (Boolean(faction) && item.dataset.faction !== faction);
    named += !item.hidden;
  }
  if (byId("unlisted")) {
    byId("unlisted").hidden = named === 0;
    byId("unlisted").open = terms.length > 0 && named <= MOST_TO_UNFOLD;
    byId("unlisted").querySelector(".count").textContent = number(named);
  }
  byId("nothing").hidden = shown > 0;
  byId("why").textContent =
    terms.length && named
      ? "No change matches. The units of that name are listed below."
      : terms.length && !found
        ? "No change has these words, and no unit or detachment of either snapshot has this name. Check the spelling."
        : terms.length
          ? "The search has matches, but the other filters hide them."
          : "No change passes these filters.";
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  for (const control of controls) {
    control.value = query.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  filter();
}

function queryOfControls() {
  const query = new URLSearchParams(controls.filter((each) => each.value).map((each) => [each.name, each.value]));
  return location.pathname + (String(query) ? `?${query}` : "");
}

function reveal() {
  const name = location.hash.slice(1);
  const target = name && (byId(name) ?? byId(new URLSearchParams(`id=${name}`).get("id")));
  // The browser's own idea of where the page was is wrong once sections have been unfolded.
  history.scrollRestoration = target ? "manual" : "auto";
  if (!target) return false;
  if (target.closest("[hidden]")) {
    history.replaceState(null, "", location.pathname + location.hash);
    readAddress();
  }
  for (let part = target.closest("details"); part; part = part.parentElement.closest("details")) part.open = true;
  target.scrollIntoView();
  return true;
}

let appliedQuery = null;

function followAddress() {
  const refiltered = appliedQuery !== location.search;
  if (refiltered) readAddress();
  if (!reveal() && refiltered && location.search) byId("changes").scrollIntoView();
  appliedQuery = location.search;
}

byId("filters").hidden = false;
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", (event) => {
  // Back undoes a whole search, not each letter of it.
  const typing = event.target.id === "search";
  history[typing && history.state?.typing ? "replaceState" : "pushState"]({ typing }, "", queryOfControls());
  appliedQuery = location.search;
  filter();
  if (byId("changes").getBoundingClientRect().top < 0) byId("changes").scrollIntoView();
});
byId("reset").addEventListener("click", (event) => {
  event.preventDefault();
  history.pushState(null, "", location.pathname);
  followAddress();
});
// A link to where the address already points raises no event.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.href === location.href && location.hash) reveal();
});
addEventListener("popstate", followAddress);
// On Back, the browser may put other values into the controls after the script has run.
addEventListener("pageshow", () => {
  appliedQuery = null;
  followAddress();
});
const measureBar = () => document.documentElement.style.setProperty("--bar", `${byId("filters").offsetHeight}px`);
addEventListener("resize", measureBar);
measureBar();
followAddress();
