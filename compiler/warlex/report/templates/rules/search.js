// The search box. Each edition's search.js is loaded when it is first needed, and adds itself here.
const searchIndexes = [];
const searchBox = document.querySelector("input[name=q]");
const MOST_RESULTS = 60;
const EXCERPT = 55;
let searchEntries;

// Without case, accents or punctuation, and with a space before every word.
const fold = (text) => ` ${text.toLowerCase().normalize("NFKD").replace(/['’‘\p{M}]/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim()}`;

function loadScript(src) {
  return new Promise((onload, onerror) => document.head.append(Object.assign(element("script"), { src, onload, onerror, async: false })));
}

async function loadEntries() {
  const { root, editions } = searchBox.dataset;
  await Promise.all(editions.split(" ").map((edition) => loadScript(`${root}${edition}/search.js`)));
  return searchIndexes.flatMap((index) =>
    index.pages.flatMap(([file, faction, entries]) => {
      const owners = [...new Set([entries[0][0], faction])];
      const context = fold(owners.join(" "));
      return entries.map(([name, kind, anchor, text]) => ({
        name, kind, anchor, text, context,
        owners: anchor ? owners : owners.slice(1),
        edition: searchIndexes.length > 1 ? index.title : "",
        href: `${root}${index.folder}/${file}${anchor && `#${anchor}`}`,
        // Of equal matches, whole pages come first, then what is of this page's faction, and FAQs last.
        tieBreak: [!anchor, faction === searchBox.dataset.faction, !file.startsWith("faq-"), true].indexOf(true),
        foldedName: fold(name),
        foldedText: fold(text),
      }));
    }).filter((entry) => entry.kind),
  );
}

// Lower is better, and -1 is no match. Each word of the query must start a word of the entry.
function rank({ foldedName: name, foldedText: text, context }, phrase, words) {
  const has = (...parts) => words.every((word) => parts.some((part) => part.includes(word)));
  if (!has(name, context, text)) return -1;
  const inName = words.some((word) => name.includes(word));
  return [
    name === phrase,
    name.startsWith(phrase),
    has(name),
    inName && has(name, context),
    text.includes(phrase),
    inName || words.some((word) => text.includes(word) && !context.includes(word)),
  ].indexOf(true);
}

// The text around the query, or around its first word that is there.
function excerpt(text, words) {
  const tokens = [...text.matchAll(/[\p{L}\p{N}'’]+/gu)];
  const fits = (token, word) => token && fold(token[0]).startsWith(word);
  let first = tokens.findIndex((_, at) => words.every((word, step) => fits(tokens[at + step], word)));
  const count = first < 0 ? 1 : words.length;
  if (first < 0) first = tokens.findIndex((token) => words.some((word) => fits(token, word)));
  if (first < 0) return "";
  const last = tokens[first + count - 1];
  const [start, end] = [tokens[first].index, last.index + last[0].length];
  const before = start > EXCERPT ? text.slice(start - EXCERPT, start).replace(/^\S*\s/, "…") : text.slice(0, start);
  const after = text.length > end + EXCERPT ? text.slice(end, end + EXCERPT).replace(/\s\S*$/, "…") : text.slice(end);
  return element("span", "excerpt", before, element("mark", "", text.slice(start, end)), after);
}

function drawResult(entry, words) {
  const facts = [entry.name && entry.kind, ...entry.owners, entry.edition].filter(Boolean).join(" · ");
  const isNamed = words.every((word) => (entry.foldedName + entry.context).includes(word));
  const link = element("a", "", element("b", "", entry.name || entry.kind), " ", element("span", "soft small", facts), isNamed ? "" : excerpt(entry.text, words));
  link.href = entry.href;
  return element("li", "", link);
}

async function applySearch() {
  const query = searchBox.value.trim();
  const results = document.getElementById("results");
  const [status, list] = results.children;
  results.hidden = !query;
  document.getElementById("page").hidden = Boolean(query);
  if (!query) return;
  if (!searchIndexes.length) status.textContent = "Searching…";
  const entries = await (searchEntries ??= loadEntries()).catch(() => null);
  if (query !== searchBox.value.trim()) return;
  const phrase = fold(query);
  const words = phrase.match(/ \S+/g) ?? [];
  const found = (words.length && entries ? entries : [])
    .map((entry) => [rank(entry, phrase, words), entry])
    .filter(([place]) => place >= 0)
    .sort(([a, first], [b, second]) => a - b || first.tieBreak - second.tieBreak);
  list.replaceChildren(...found.slice(0, MOST_RESULTS).map(([, entry]) => drawResult(entry, words)));
  list.hidden = !found.length;
  status.textContent = entries ? countResults(found.length, query) : "The search index, search.js, could not be loaded.";
  if (searchBox.dataset.root) {
    const wider = Object.assign(element("a", "", "Search every edition"), { href: `../index.html?${new URLSearchParams({ q: query })}` });
    status.append(" ", wider);
  }
}

function countResults(count, query) {
  if (!count) return `Nothing matches “${query}”.`;
  if (count > MOST_RESULTS) return `The first ${MOST_RESULTS} of ${count.toLocaleString("en")} results. Add a faction or unit to narrow them.`;
  return count === 1 ? "1 result." : `${count} results.`;
}

searchBox.addEventListener("keydown", (event) => {
  if (event.key === "Enter") applySearch().then(() => document.querySelector("#results:not([hidden]) li a")?.click());
});
