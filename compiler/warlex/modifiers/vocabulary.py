"""The part of the IR that can be flattened, so that a node or field added later is never passed over."""

from warlex.model import ir

# The fields that are acted on, besides a scope's effects.
_FIELDS: dict[type[ir.Node], str] = {
    ir.Selector: "noun quantifier count filters label",
    ir.Group: "conjunction members label",
    ir.Ref: "label noun",
    ir.Role: "role",
    ir.UnitOf: "model",
    ir.Named: "name noun owner",
    ir.Ability: "ability",
    ir.Benefit: "benefit value",
    ir.Roll: "types subject count lowest highest unmodified successful excluding own resulting",
    ir.Characteristic: "characteristic subject",
    ir.Resource: "resource amount quantifier",
    ir.Keyword: "keyword",
    ir.State: "state",
    ir.Called: "name weapon",
    ir.Relation: "relation object",
    ir.Within: "distance range named_range of wholly horizontally visible",
    ir.Is: "thing",
    ir.Does: "action",
    ir.Did: "action during just",
    ir.Obscured: "viewer obstacle",
    ir.SuchThat: "condition",
    ir.Holds: "subject predicate",
    ir.Compare: "left comparison right",
    ir.Exists: "things",
    ir.During: "timing",
    ir.Done: "",
    ir.Not: "condition",
    ir.AnyOf: "conditions",
    ir.AllOf: "conditions",
    ir.Action: "verb object purpose details",
    ir.Either: "actions",
    ir.Timing: "period moment turn phase step which ordinal onwards",
    ir.Event: "moment subject action first_in",
    ir.Trigger: "timings events condition",
    ir.ModifyRoll: "roll operation amount",
    ir.Reroll: "roll optional",
    ir.SetRoll: "roll value unmodified",
    ir.RollCounts: "roll outcome only instead_of",
    ir.ModifyCharacteristic: "subject characteristic operation amount minimum maximum instead_of",
    ir.IgnoreModifiers: "rolls characteristics optional selective cause",
    ir.Grant: "subject granted operation against instead_of",
    ir.SetState: "subject state treated",
    ir.MortalWounds: "subject amount in_addition",
    ir.Act: "subject modality action",
    ir.When: "triggers",
    ir.OnAttack: "by against filters allocated",
    ir.If: "condition",
    ir.While: "condition",
    ir.Despite: "condition",
    ir.AsAResult: "",
    ir.Otherwise: "",
    ir.Until: "ends",
    ir.May: "by",
    ir.Limited: "limit",
    ir.RollDice: "dice number psychic",
    ir.OnResult: "lowest highest unmodified",
    ir.DoingSo: "",
    ir.Instead: "usual condition",
    ir.Choose: "count quantifier each each_unless dice reroll_if name",
    ir.Part: "name optional",
    ir.DefineOptions: "name extends",
    ir.ByDefault: "",
    ir.Including: "condition",
    ir.Was: "condition",
    ir.ForEach: "things every",
    ir.Option: "name extra_cp lowest highest tags value value_name needs when",
    ir.GrantRule: "subject name tags",
}
_OTHERS: dict[type, dict[str, object]] = {
    kind: {
        name: default for name, default in kind.DEFAULTS.items() if name not in (*known.split(), "effects")
    }
    for kind, known in _FIELDS.items()
}


def understood(node: object) -> bool:
    """Whether the node is of a known kind, and any field that is not known is at its default."""
    others = _OTHERS.get(type(node))
    return others is not None and all(vars(node)[name] == default for name, default in others.items())
