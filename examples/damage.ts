// The mean damage of a weapon against a unit, from json/ and modifiers/ alone. It never reads the IR.
//
//   npx tsc --module nodenext --types node examples/damage.ts
//   node examples/damage.js output '{"unit": "Ember Guard", "weapon": "Slag caster", "target": "Furnace Crawler"}'
//
// With no question among its arguments, it answers one for each line of its standard input. It leaves out
// leaders, and refuses a target whose models differ in stats or saves, and a rule that changes a single roll.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as W from "../output/schema/warlex.js";

// `use` has the rules that the player uses, each with "=option" if it needs one. "not x" denies a state.
type Player = { states?: string[]; use?: string[]; detachment?: string };
type Question = {
  snapshot?: string; unit: string; weapon: string; count?: number; models?: number;
  target: string; targetModels?: number; halfRange?: boolean; cover?: boolean; attacker?: Player; defender?: Player;
};
type Unit = { sheet: W.DatasheetRecord; states: Set<string>; size?: number };
type Held = { rule: W.RuleRecord; own: Unit; bears: boolean; used: boolean; option?: string };
type Row = Pick<W.Modifier, "stat" | "operation"> & Partial<W.Modifier>;
type Condition = W.Modifier["when"];
type Truth = boolean | undefined; // undefined is unknown, and a row applies only if it is true
type Point = { hit?: boolean; wound?: boolean; mortal?: boolean }; // the criticals so far
type Odds = [value: number, chance: number][];

const [folder, ...questions] = process.argv.slice(2);
const read = <T>(path: string): T => JSON.parse(readFileSync(join(folder, path), "utf8"));
const fold = (name: unknown) => String(name).toLowerCase().replace(/['’]/g, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();
const alike = (a: unknown, b: unknown) => fold(a).replace(/s$/, "") === fold(b).replace(/s$/, "");
const fail = (message: string): never => { throw new Error(message); };
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const mean = (odds: Odds) => sum(odds.map(([value, chance]) => value * chance));
const all = (truths: Truth[]): Truth => truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
const not = (truth: Truth): Truth => truth === undefined ? undefined : !truth;
const D6 = [1, 2, 3, 4, 5, 6];
const LOWER_IS_BETTER = ["ballistic_skill", "weapon_skill", "armour_penetration", "save"];
const STEPS = ["double", "triple", "multiply", "add", "worsen", "halve", "subtract", "improve"];

// To have an enhancement or an army's rule is not to say that the event which sets it off has happened.
const inUse = (held: Held, need: unknown): Truth =>
  held.used && (need !== "event" || ["ability", "damaged", "stratagem"].includes(held.rule.kind) || undefined);

function load(id?: string) {
  const snapshot = read<W.Manifest>("manifest.json").snapshots.findLast((each) => each.id.startsWith(id ?? ""));
  const paths = (snapshot ?? fail(`no snapshot ${id}`)).files.map((file) => file.path);
  const files = paths.map((path) => read<W.RulesFile>(path));
  const feeds = paths.map((path) => read<W.ModifiersFile>(path.replace(/^json/, "modifiers")));
  const rows = new Map<string, W.Modifier[]>();
  for (const row of feeds.flatMap((feed) => feed.modifiers)) rows.set(row.rule_id, [...rows.get(row.rule_id) ?? [], row]);
  return {
    rows, uses: new Map(feeds.flatMap((feed) => feed.rules).map((use) => [use.rule_id, use])),
    sheets: files.flatMap((file) => file.datasheets), rules: files.flatMap((file) => file.rules),
    parameters: Object.fromEntries(files.flatMap((file) => file.parameters).map((each) => [each.name, each.value as any])),
  };
}

function rolled(amount: unknown): Odds {
  if (typeof amount === "number") return [[amount, 1]];
  const { count = 1, sides, bonus = 0 } = amount as W.Dice;
  let odds: Odds = [[bonus, 1]];
  for (let n = 0; n < count; n++) odds = odds.flatMap(([v, p]) => D6.slice(0, sides).map((f): Odds[0] => [v + f, p / sides]));
  return odds;
}

// The rows for one stat, without the modifiers that a rule lets the player ignore.
function rowsFor(rows: Row[], stat: string): Row[] {
  const own = rows.filter((row) => row.stat === stat);
  const harms = (row: Row) => row.operation === "set" ? row.value === 0
    : ["halve", "subtract", "improve"].includes(row.operation) !== LOWER_IS_BETTER.includes(stat);
  const ignored = (row: Row) => own.some((each) => each.operation === "ignore_modifiers" && (!each.optional || harms(row)));
  return own.filter((row) => !([...STEPS, "set"].includes(row.operation) && ignored(row)));
}

const bonus = (rows: Row[]) => sum(rows.map((row) => ({ add: 1, subtract: -1 }[row.operation as string] ?? 0) * Number(row.value ?? 0)));
const has = (rows: Row[], operation: string) => rows.some((row) => row.operation === operation);
const rerolls = (rows: Row[], face: number, poor: boolean) => !has(rows, "no_reroll") &&
  rows.some((row) => row.operation === "reroll" && (row.results?.includes(face) ?? true) && (poor || !row.optional));

// A characteristic after modifiers, and after the re-rolls and bonuses of its own roll if it has one.
function characteristic(rows: Row[], stat: string, printed: unknown): Odds {
  const own = rowsFor(rows, stat), sets = own.filter((row) => row.operation === "set").map((row) => row.value);
  if (sets.includes(0)) return [[0, 1]];
  const sign = LOWER_IS_BETTER.includes(stat) ? 1 : -1;
  const base = sets.sort((a, b) => sign * (mean(rolled(a)) - mean(rolled(b))))[0] ?? printed;
  let odds = rolled(base);
  if (typeof base !== "number") {
    const first = odds, roll = rowsFor(rows, `${stat}_roll`), average = mean(first) - 1e-9;
    odds = first.flatMap(([v, p]): Odds => rerolls(roll, v - ((base as W.Dice).bonus ?? 0), v < average)
      ? first.map(([again, q]) => [again, p * q]) : [[v, p]]).map(([v, p]) => [v + bonus(roll), p]);
  }
  for (const step of STEPS) for (const row of own.filter((each) => each.operation === step)) {
    odds = odds.flatMap(([v, p]) => rolled(row.value ?? 0).map(([n, q]): Odds[0] => {
      const next = [v * 2, v * 3, v * n, v + n, v + n, v / 2, v - n, v - n][STEPS.indexOf(step)];
      const atLeast = Math.max(next, Math.min(v, row.minimum ?? -Infinity));
      return [Math.min(atLeast, Math.max(v, row.maximum ?? Infinity)), p * q];
    }));
  }
  const [least, most] = stat.endsWith("skill") ? [2, 6] : stat === "armour_penetration" ? [-99, 0] : [stat === "save" ? 2 : 1, 999];
  return odds.map(([v, p]) => [Math.min(most, Math.max(least, Math.ceil(v))), p]);
}

// The chances of an ordinary success and of a critical one, for a D6 that needs so much after its modifiers.
function test(rows: Row[], needed: number, criticalOn = 7, failsOn = [1]): [number, number] {
  if (has(rows, "automatic")) return [1, 0];
  const says = (operation: string, face: number) => rows.some((row) => row.operation === operation && row.results!.includes(face));
  const results = D6.map((face) => {
    const passes = face >= needed || says("success", face) || says("only_success", face);
    if (failsOn.includes(face) || says("failure", face) || (has(rows, "only_success") && !says("only_success", face))) return 0;
    return face >= criticalOn || says("critical", face) || (passes && says("critical_if_success", face)) ? 2 : Number(passes);
  });
  const once = (result: number) => results.filter((each) => each === result).length / 6;
  const chance = (result: number) => sum(results.map((each, n) => rerolls(rows, n + 1, !each) ? once(result) : Number(each === result))) / 6;
  return [chance(1), chance(2)];
}

function meanDamage(game: ReturnType<typeof load>, q: Question): number {
  const named = <T extends { id: string; name: string | null }>(things: T[], name: string) =>
    things.find((each) => each.id === name) ?? things.find((each) => alike(each.name, name)) ?? fail(`nothing is called ${name}`);
  const unit = (name: string, player?: Player, size?: number): Unit =>
    ({ sheet: named(game.sheets, name), states: new Set(player?.states?.map(fold)), size });
  const attacker = unit(q.unit, q.attacker, q.models), target = unit(q.target, q.defender, q.targetModels ?? 1), P = game.parameters;
  const weapon = named(attacker.sheet.weapons ?? [], q.weapon), ranged = weapon.kind === "ranged";
  const model = target.sheet.models?.length === 1 ? target.sheet.models[0] : fail("the target must have one stat line");
  if (model.invulnerable_saves?.some((save) => save.excluding)) fail("the target's models must share their saves");
  let abilities = weapon.abilities as W.WeaponAbility[], strength: number | undefined, toughness = model.toughness!;

  const state = (of: Unit, name: unknown): Truth => of.states.has(fold(name)) || (of.states.has(`not ${fold(name)}`) ? false : undefined);
  const keyword = (of: Unit, name: unknown) => !!state(of, name) || [of.sheet.name, ...of.sheet.keywords!.map((k) => k.keyword)].some((k) => alike(k, name));
  const within = (inches: unknown) => inches === "engagement_range" ? !ranged || undefined
    : (ranged ? (weapon.range ?? Infinity) / (q.halfRange ? 2 : 1) : 2) <= Number(inches) || undefined;

  function holds(c: Condition, held: Held, at: Point, other?: Unit): Truth {
    const inner = (each: Condition) => holds(each, held, at, other);
    if ("all" in c) return all(c.all.map(inner));
    if ("any" in c) return not(all(c.any.map(inner).map(not)));
    if ("not" in c) return c.or_unknown ? !inner(c.not) : not(inner(c.not));
    if ("gap" in c) return undefined;
    const of = c.of === "attacker" ? attacker : c.of === "target" ? target : other && c.of === "other" ? other : held.own;
    const near = (to: Unit) => to === of ? c.value !== "engagement_range" : within(c.value);
    const like = (each: Unit) => holds(c.which!, held, at, each);
    switch (c.fact) {
      case "melee": return !ranged;
      case "ranged": case "shooting_phase": return ranged;
      case "attackers_turn": return ranged || state(attacker, "own turn");
      case "weapon": return alike(weapon.name, c.value) || alike(`${weapon.name} ${weapon.profile}`, c.value);
      case "weapon_family": return ` ${fold(weapon.name)}`.includes(` ${fold(c.value)}`) || undefined;
      case "weapon_ability": return abilities.some((each) => each.name === c.value);
      case "weapon_has_rule": return held.own === attacker && abilities.some((each) => alike(each.name, held.rule.name));
      case "critical_hit": return !!at.hit;
      case "critical_wound": return !!at.wound;
      case "mortal_wound": return !!at.mortal;
      case "stronger": case "weaker": return strength && (c.fact === "stronger" ? strength > toughness : strength < toughness) ? true : strength ? false : undefined;
      case "within": return within(c.value);
      case "half_range": return q.halfRange || undefined;
      case "visible": return true;
      case "used": case "picked": return inUse(held, c.value);
      case "option": return held.option === undefined ? undefined : fold(c.value) === held.option;
      case "rolled": case "spent": return held.option === undefined ? undefined : Number(held.option) >= Number(c.value);
      case "army_faction": return keyword(held.own, c.value) || undefined;
      case "keyword": case "model_keyword": return keyword(of, c.value);
      case "ability": return [...of.sheet.army_rules ?? [], ...of.sheet.core_abilities ?? []].some((each) => alike(each.name, c.value)) || state(of, c.value);
      case "bearer": case "bearers_unit": return of === held.own && held.bears;
      case "friendly": return of === held.own;
      case "attached": case "leader": return false;
      case "contains": return like(of);
      case "exists": return like(attacker) || like(target) || undefined;
      case "near": if (!held.bears && "fact" in c.which! && c.which.fact === "bearers_unit") return held.used || undefined;
        return [attacker, target].some((each) => like(each) && near(each)) || undefined;
      case "near_bearer": return held.bears ? near(held.own) : held.used;
      case "obscured": return (held.used && !held.bears) || state(of, "obscured");
      case "engaged": return !ranged || state(of, "engaged");
      case "below_starting_strength": return state(of, "below half strength") || state(of, c.fact);
      case "state": return state(of, c.value);
      case "on_objective": return state(of, c.value === "any" ? "on objective" : `on ${c.value} objective`);
      case "in_area": return c.value === "the_battlefield" || state(of, `in ${c.value}`);
      case "at_least": {
        const line = of.sheet.models![0], { ap, damage } = weapon;
        const number = { strength, armour_penetration: ap, damage, unmodified_damage: damage, toughness, unmodified_toughness: line.toughness, wounds: line.wounds, wounds_remaining: line.wounds, models: of.size }[c.stat as string];
        return typeof number === "number" ? number >= Number(c.value) : undefined;
      }
      default: return c.value && c.value !== "bearer" ? undefined : state(of, c.fact); // charged, battle_shocked and the like, which the player gives
    }
  }

  // A unit has its own abilities, the rules that its player uses and, in a detachment, that one's and its army's.
  function rulesOf(own: Unit, player: Player = {}): Held[] {
    const listed = own.sheet.army_rules?.map((link) => link.id) ?? [];
    const printed = game.rules.filter((rule) => rule.owner_id === own.sheet.id || listed.includes(rule.id));
    const used = new Map(player.use?.map((each) => each.split("=")).map(([name, option]) => [named([...printed, ...game.rules], name), option]));
    const ofDetachment = game.rules.filter((rule) => rule.kind === "detachment_rule" && [rule.owner_id, rule.owner].includes(player.detachment ?? ""));
    const standing = printed.filter((rule) => !game.uses.get(rule.id)?.wargear && (rule.kind !== "army_rule" || player.detachment));
    return [...new Set([...standing, ...ofDetachment, ...used.keys()])].map((rule) => {
      const use = game.uses.get(rule.id), given = used.get(rule);
      const option = given && fold(use?.choices?.[0]?.options[Number(given) - 1] ?? given);
      const held = { rule, own, bears: printed.includes(rule) || rule.kind === "detachment_rule", used: used.has(rule), option };
      if (!["stratagem", "enhancement"].includes(rule.kind)) return held;
      // If the unit cannot take it, or it is one that a bearer gives to others, the bearer is elsewhere.
      const forOthers = game.rows.get(rule.id)?.every((row) => /"not":\{"fact":"bearer/.test(JSON.stringify(row.when)));
      return { ...held, bears: !(forOthers && rule.kind === "enhancement") && (!use?.bearer || holds(use.bearer, held, {}) !== false) };
    });
  }
  const held = [...rulesOf(attacker, q.attacker), ...rulesOf(target, q.defender)];

  const fromRules = (at: Point): Row[] => held.flatMap((each) => (game.rows.get(each.rule.id) ?? []).filter((row) =>
    row.side === (each.own === attacker ? "attack" : "defence") && (row.activation === "always" || inUse(each, row.need)) &&
    (row.option === null || fold(row.option) === each.option) && holds(row.when, each, at) &&
    (!(row.times || row.after_failed) || fail(`${each.rule.name} changes a single roll`))));

  function abilitiesUnder(rows: Row[]): W.WeaponAbility[] {
    const given = (operation: string) => rows.filter((row) => row.stat === "weapon_ability" && row.operation === operation).map((row) => row.value);
    const works = ({ name, against }: W.WeaponAbility) => !given("lose").includes(name) &&
      (!against || against.keywords.some((each) => keyword(target, each)) !== !!against.negated);
    const worth = (each: W.WeaponAbility) => mean(rolled(each.value ?? 0));
    return ([...weapon.abilities, ...given("gain")] as W.WeaponAbility[]).filter(works).sort((a, b) => worth(b) - worth(a));
  }

  // One rule can give a state, an ability or Strength that another asks about.
  for (let pass = 0; pass < 4; pass++) {
    const rows = fromRules({}), strengths = characteristic(rows, "strength", weapon.strength);
    for (const row of rows) ({ attacker_state: attacker, target_state: target })[row.stat as string]?.states.add(fold(row.value));
    [abilities, strength] = [abilitiesUnder(rows), strengths.length === 1 ? strengths[0][0] : undefined];
    toughness = mean(characteristic(rows, "toughness", model.toughness));
  }

  // The core rules are rows too, made from the profiles and the edition's parameters.
  function inForce(at: Point) {
    let rows = fromRules(at);
    const active = abilitiesUnder(rows), ability = (name: string) => active.find((each) => each.name === name);
    const add = (when: unknown, stat: Row["stat"], operation: Row["operation"], more: Partial<Row> = {}) => when && rows.push({ stat, operation, ...more });
    const effect = (when: unknown, e: any) => when && (e.attacks ?? weapon.kind) === weapon.kind && (e.kind === "cover" ? add(true, "cover", "gain")
      : e.roll ? add(true, e.roll, e.value < 0 ? "subtract" : "add", { value: Math.abs(e.value) }) : add(true, "ballistic_skill", e.operation, { value: e.value }));
    const gained = (stat: string) => rows.some((row) => row.stat === stat && row.operation === "lose") ? [] : rows.filter((row) => row.stat === stat && row.operation === "gain");
    if (ability("extra attacks") && P["extra_attacks.modifiable"] === false) rows = rows.filter((row) => row.stat !== "attacks" || JSON.stringify(row.when).includes('"weapon"'));
    for (const each of active) add(each.name === "anti", "wound", "critical", { results: D6.slice(Number(each.value) - 1) });
    for (const name of ["blast", "cleave"]) for (let n = P[`${name}.models_per_attack`]; n <= target.size!; n += P[`${name}.models_per_attack`]) add(ability(name), "attacks", "add", { value: ability(name)?.value ?? 1 });
    add(q.halfRange && ability("rapid fire"), "attacks", "add", { value: ability("rapid fire")?.value });
    add(q.halfRange && ability("melta"), "damage", "add", { value: ability("melta")?.value });
    add(ability("torrent") || weapon.skill === null, "hit", "automatic");
    add(ability("twin-linked"), "wound", "reroll", { optional: true });
    for (const stat of ["hit", "ballistic_skill", "weapon_skill"] as const) add(ability("psychic") && P["psychic.ignores_modifiers"], stat, "ignore_modifiers", { optional: true });
    effect(ability("heavy") && state(attacker, "stationary"), P["heavy.effect"]);
    effect(ability("lance") && state(attacker, "charged"), P["lance.effect"]);
    effect(keyword(attacker, "TOWERING") && within(P["plunging_fire.towering_range"]) && !keyword(target, "AIRCRAFT"), P["plunging_fire.effect"]);
    for (const { name, value } of target.sheet.core_abilities ?? []) add(["stealth", "feel no pain"].includes(name), name.replaceAll(" ", "_") as Row["stat"], "gain", { value });
    for (const save of model.invulnerable_saves ?? []) add(!save.conditional && (save.against ?? weapon.kind) === weapon.kind, "invulnerable_save", "gain", { value: save.value });
    effect(gained("stealth").length, P["stealth.effect"]);
    add(q.cover, "cover", "gain");
    const save = mean(characteristic(rows, "save", model.save ?? 7)), ap = mean(characteristic(rows, "armour_penetration", weapon.ap ?? 0));
    const needless = save <= P["cover.effect"].except?.save && ap === P["cover.effect"].except?.ap;
    effect(gained("cover").length && !ability("ignores cover") && !needless, P["cover.effect"]);
    return { rows, ability, save, ap, values: (stat: string) => gained(stat).map((row) => Number(row.value)) };
  }

  function capped(rows: Row[], roll: string, needed: number) {
    const own = rowsFor(rows, roll), [least, most] = P[`${roll}_roll.modifier_cap`];
    return test(own, needed - Math.max(least, Math.min(most, bonus(own))), P[`${roll}_roll.critical_on`], P[`${roll}_roll.fails_on`]);
  }
  function felt(at: Point): number {
    const { rows, values } = inForce(at), own = rowsFor(rows, "feel_no_pain").filter((row) => row.operation !== "gain");
    return 1 - sum(test(own, Math.min(...values("feel_no_pain")) - bonus(own), 7, []));
  }
  const mortals = (at: Point, on: string) => felt({ mortal: true }) *
    sum(fromRules(at).filter((row) => row.stat === "mortal_wounds" && JSON.stringify(row.when).includes(on)).map((row) => mean(rolled(row.value))));

  function afterWound(at: Point): number {
    if (at.wound && inForce(at).ability("devastating wounds")) at = { ...at, mortal: true };
    const { rows, save, ap, values } = inForce(at);
    const saves = (sort: string, needed: number, modifier: number) => {
      const own = [...rowsFor(rows, "save_roll"), ...rowsFor(rows, sort)].filter((row) => row.operation !== "gain");
      return sum(test(own, needed - Math.min(bonus(own) + modifier, P["save_roll.improvement_cap"] ?? 9), 7, P["save_roll.fails_on"]));
    };
    const saved = Math.max(saves("armour_save", save, ap), ...values("invulnerable_save").map((each) => saves("invulnerable_save", each, 0)));
    return (at.mortal ? 1 : 1 - saved) * mean(characteristic(rows, "damage", weapon.damage)) * felt(at);
  }
  function afterHit(at: Point): number {
    const { rows } = inForce(at), critical = { ...at, wound: true };
    return sum(characteristic(rows, "strength", weapon.strength).map(([s, chance]) => {
      const [ordinary, criticals] = capped(rows, "wound", s >= 2 * toughness ? 2 : 2 * s <= toughness ? 6 : 4 - Math.sign(s - toughness));
      return chance * (ordinary * afterWound(at) + criticals * (afterWound(critical) + mortals(critical, "critical_wound")));
    }));
  }

  const { rows } = inForce({}), { ability } = inForce({ hit: true }), rolling = afterHit({ hit: true }), lethal = afterWound({ hit: true });
  const [hits, criticals] = capped(rows, "hit", mean(characteristic(rows, ranged ? "ballistic_skill" : "weapon_skill", weapon.skill ?? 2)));
  const onCritical = (!ability("lethal hits") ? rolling : P["lethal_hits.optional"] ? Math.max(lethal, rolling) : lethal) + mortals({ hit: true }, "critical_hit");
  const ordinaryHits = hits + criticals * mean(rolled(ability("sustained hits")?.value ?? 0));
  return (q.count ?? 1) * mean(characteristic(rows, "attacks", weapon.attacks)) * (ordinaryHits * afterHit({}) + criticals * onCritical);
}

const games = new Map<string | undefined, ReturnType<typeof load>>();
for (const line of questions.length ? questions : readFileSync(0, "utf8").trim().split("\n")) {
  const question: Question = JSON.parse(line);
  if (!games.has(question.snapshot)) games.set(question.snapshot, load(question.snapshot));
  console.log(meanDamage(games.get(question.snapshot)!, question));
}
