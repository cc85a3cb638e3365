"""Rewrites the generated part of ir.md from the IR's models. Run it after changing one of them."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

from warlex.model import ir, values
from warlex.model.base import Record
from warlex.report.parse import parse_text
from warlex.rules import parse_rule

PAGE = Path(__file__).parents[1] / "docs" / "ir.md"
MARKER = "<!-- The rest is generated from the models by tools/ir_reference.py. -->\n"
EXAMPLE = 'While a friendly BEAST unit is within 5" of this model, its melee attacks have +1 to wound rolls.'
# These lead, and the other modules follow by name.
FIRST = ("rule", "scopes", "effects", "descriptions", "simple_descriptions", "values", "vocabulary")


def page() -> str:
    guide, _ = PAGE.read_text(encoding="utf-8").split(MARKER)
    return f"{guide}{MARKER}\n" + "\n\n".join([*_example(), *Reference().paragraphs()]) + "\n"


def _example() -> Iterator[str]:
    yield "## An example"
    yield f"```console\n$ warlex parse '{EXAMPLE}'\n{parse_text(parse_rule(EXAMPLE))}\n```"


class Reference:
    """Read from the models' source, which alone has the comments on fields and the names of unions."""

    def __init__(self) -> None:
        names = [found.name for found in walk_packages(ir.__path__, f"{ir.__name__}.")]
        modules = [values, *(import_module(name) for name in names if not name.endswith(".base"))]
        self.definitions = {module: _definitions(module) for module in sorted(modules, key=_position)}
        self.titles = {
            name: _title(name, getattr(module, name))
            for module, definitions in self.definitions.items()
            for name in definitions
        }

    def paragraphs(self) -> Iterator[str]:
        for module, definitions in self.definitions.items():
            if definitions:
                yield f"## {_topic(module).replace('.', ': ').replace('_', ' ').capitalize()}"
                yield inspect.getdoc(module) or ""
            for name, definition in definitions.items():
                yield f"### `{self.titles[name]}`"
                if isinstance(definition, ast.ClassDef):
                    yield from self._node(getattr(module, name))
                else:
                    yield f"One of {self._type(definition)}."
                    if notes := list(_notes_on_words(module, definition)):
                        yield "\n".join(notes)

    def _node(self, model: type) -> Iterator[str]:
        yield inspect.getdoc(model) or ""
        parents = [parent for parent in model.__mro__ if parent.__name__ in self.titles]
        if fields := [line for parent in parents for line in self._fields(parent)]:
            yield "\n".join(fields)

    def _fields(self, model: type) -> Iterator[str]:
        module = inspect.getmodule(model)
        assert module
        lines = inspect.getsource(module).split("\n")
        for field in self.definitions[module][model.__name__].body:
            if isinstance(field, ast.AnnAssign) and (name := ast.unparse(field.target)) != "kind":
                default = ast.unparse(field.value) if field.value else None
                usual = "" if default in (None, "None", "()", "False") else f"; by default `{default}`"
                required = "" if default else " (required)"
                comment = _comment_above(lines, field.lineno)
                yield f"- `{name}`{required}: {self._type(field.annotation)}{usual}. {comment}".rstrip()

    def _type(self, node: ast.expr) -> str:
        match node:
            case ast.BinOp(left=left, right=right):
                return f"{self._type(left)}, {self._type(right)}"
            case ast.Subscript(value=ast.Name(id="Literal"), slice=choices):
                return ", ".join(f"`{choice.value}`" for choice in getattr(choices, "elts", [choices]))
            case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[inner, *_])):
                return self._type(inner)
            case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=[inner, *_])):
                return f"list of {self._type(inner)}"
            case ast.Constant(value=str(quoted)):
                return self._type(ast.parse(quoted, mode="eval").body)
            case ast.Name(id=name) if name in self.titles:
                return f"[`{self.titles[name]}`](#{self._anchor(name)})"
        written = ast.unparse(node)
        return {"None": "null", "int": "integer", "str": "string", "bool": "boolean"}.get(written, written)

    def _anchor(self, name: str) -> str:
        """As GitHub makes it: a repeated heading is numbered."""
        title = self.titles[name].lower()
        earlier = [other for other, its in self.titles.items() if its.lower() == title].index(name)
        return f"{title}-{earlier}" if earlier else title


def _topic(module: ModuleType) -> str:
    return re.sub(r"^warlex\.model\.(ir\.)?", "", module.__name__)


def _position(module: ModuleType) -> tuple[int, str]:
    topic = _topic(module)
    return FIRST.index(topic) if topic in FIRST else len(FIRST), topic


def _definitions(module: ModuleType) -> dict[str, Any]:
    """A module's nodes, unions and closed sets of words, by name."""
    found: dict[str, Any] = {}
    for statement in ast.parse(inspect.getsource(module)).body:
        match statement:
            case ast.ClassDef(name=name) if name.startswith("_"):
                pass
            case ast.ClassDef(name=name) if issubclass(getattr(module, name), ir.Node | Record):
                found[name] = statement
            case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Name(id="TypeAlias")):
                found[name] = statement.value
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Subscript(value=ast.Name(id="Literal"))):
                found[name] = statement.value
    return found


def _title(name: str, defined: Any) -> str:
    """A node's `kind`. What has none keeps its name in Python."""
    if isinstance(defined, type) and issubclass(defined, Record):
        return defined.model_fields["kind"].default if "kind" in defined.model_fields else name
    return vars(defined)["kind"] if isinstance(defined, type) else name


def _notes_on_words(module: ModuleType, words: ast.expr) -> Iterator[str]:
    """The comments in a closed set. One that names no word is about those on the line below it."""
    lines = inspect.getsource(module).split("\n")
    for number in range(words.lineno, (words.end_lineno or 0) + 1):
        line = lines[number - 1]
        if not line.strip().startswith("#") and (comment := _comment_above(lines, number)):
            named = [f"`{word}`" for word in re.findall(r'"(\w+)"', line)]
            is_named = not named or any(word in comment for word in named)
            yield f"- {comment}" if is_named else f"- {', '.join(named)}: {comment}"


def _comment_above(lines: list[str], number: int) -> str:
    comment: list[str] = []
    while (line := lines[number - 2 - len(comment)].strip()).startswith("#"):
        comment.insert(0, line.removeprefix("# "))
    return " ".join(comment)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
