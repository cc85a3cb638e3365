// Lists the rules of the newest snapshot whose IR has a node of some kind. It needs only Node.js.
//
//   node examples/rules_with_node.js output reroll

const { readFileSync } = require("node:fs");
const { join } = require("node:path");

const [folder, kind] = process.argv.slice(2);
if (!kind) {
  console.error("usage: node rules_with_node.js CORPUS KIND");
  process.exit(2);
}

const read = (path) => JSON.parse(readFileSync(join(folder, path), "utf8"));

// Every node is an object with a `kind`, so one function walks them all.
function* walk(value) {
  if (value === null || typeof value !== "object") return;
  if ("kind" in value) yield value;
  for (const child of Object.values(value)) yield* walk(child);
}

const manifest = read("manifest.json");
if (manifest.format_version !== 1) throw new Error(`cannot read format version ${manifest.format_version}`);

for (const file of manifest.snapshots.at(-1).files) {
  for (const rule of read(file.path).rules) {
    const [preferred] = rule.wordings;
    const count = [...walk(preferred.ir)].filter((node) => node.kind === kind).length;
    if (count > 0) console.log(`${rule.id}\t${preferred.status}\t${count}`);
  }
}
