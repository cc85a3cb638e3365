// Draws a rule's IR when it is opened, and marks the words of the node that is pointed at.
// It knows no kind of node: any object is a node, and its plain values go on its line.

const holdsNodes = (value) => (Array.isArray(value) ? value.some(holdsNodes) : value !== null && typeof value === "object");

function drawNode(node, field) {
  // A scope reads best with its trigger or condition before its effects.
  const { kind, span, ...fields } = node;
  const isBody = ([name]) => Boolean(field) && name === "effects";
  const line = element("div", "node", field ? element("span", "field", `${field}: `) : "", element("b", "", kind ?? ""));
  const children = element("ul");
  for (const [name, value] of Object.entries(fields).sort((a, b) => isBody(a) - isBody(b))) {
    if (holdsNodes(value)) {
      for (const child of [value].flat(Infinity)) children.append(drawNode(holdsNodes(child) ? child : { value: child }, name));
    } else {
      line.append(" ", element("span", "field", `${name}=`), element("span", "value", [value].flat().map(String).join(", ")));
    }
  }
  if (span) {
    line.dataset.span = span;
    line.tabIndex = 0;
  }
  return element("li", "", line, children);
}

// Spans count characters, where JavaScript's own offsets count some of them twice.
function markWords(wording, [start, end]) {
  const words = [];
  for (const piece of wording.querySelectorAll("[data-at]")) {
    const letters = Array.from(piece.textContent);
    const [from, to] = [start, end].map((offset) => Math.max(0, offset - piece.dataset.at));
    const [before, marked, after] = [letters.slice(0, from), letters.slice(from, to), letters.slice(to)].map((part) => part.join(""));
    if (marked || piece.firstElementChild) piece.replaceChildren(before, marked && element("mark", "", marked), after);
    if (marked) words.push(marked.trim());
  }
  // A long rule's text can be off the screen, so the words are repeated above the tree.
  const caption = wording.querySelector(".caption");
  if (caption) caption.textContent = words.join(" ");
}

let pointedAt = null;

function point({ target }) {
  const node = target.closest?.("[data-span]") ?? document.querySelector("[data-span]:focus");
  if (node === pointedAt) return;
  if (pointedAt) markWords(pointedAt.closest(".wording"), [0, 0]);
  if (node) markWords(node.closest(".wording"), node.dataset.span.split(",").map(Number));
  pointedAt = node;
}

function drawIr({ target }) {
  const stored = target.querySelector(":scope > script");
  if (!stored) return;
  const tree = element("div", "ir", element("ul", "", drawNode(JSON.parse(stored.textContent))));
  const hasText = target.closest(".wording").querySelector("[data-at]");
  stored.replaceWith(hasText ? element("p", "caption") : "", tree);
}

document.addEventListener("toggle", drawIr, true);
document.addEventListener("mouseover", point);
document.addEventListener("focusin", point);
