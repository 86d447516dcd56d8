"""Spells rustdoc's types and signatures much as Rust does, without the names of parameters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rustdoc import Node, kind_of


def listed(parts: Iterable[str], before: str, after: str = "") -> str:
    """The parts with commas between them, or nothing if there are none."""
    joined = ", ".join(parts)
    return before + joined + after if joined else ""


@dataclass(frozen=True)
class Speller:
    # Gives the name of the type or trait that a path leads to.
    name_of: Callable[[Node], str]
    self_type: str = "Self"

    def type(self, node: Node) -> str:
        kind, inner = kind_of(node)
        match kind:
            case "resolved_path":
                return self.path(inner)
            case "generic" | "primitive":
                return self.self_type if inner == "Self" else str(inner)
            case "tuple":
                return f"({', '.join(map(self.type, inner))})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "borrowed_ref" | "raw_pointer":
                sign = "&" if kind == "borrowed_ref" else "*"
                lifetime = f"{inner['lifetime']} " if inner.get("lifetime") else ""
                return f"{sign}{lifetime}{'mut ' * inner['is_mutable']}{self.type(inner['type'])}"
            case "impl_trait":
                return f"impl {self.bounds(inner)}"
            case "dyn_trait":
                traits = sorted(self.path(bound["trait"]) for bound in inner["traits"])
                return "dyn " + " + ".join(filter(None, [*traits, inner["lifetime"]]))
            case "function_pointer":
                return f"fn{self.signature(inner['sig'])}"
            case "qualified_path":
                return f"{self.type(inner['self_type'])}::{inner['name']}{self.args(inner['args'])}"
        raise ValueError(f"rustdoc has a new kind of type: {kind}")

    def path(self, path: Node) -> str:
        return self.name_of(path) + self.args(path["args"])

    def args(self, node: Node | None) -> str:
        if not node:
            return ""
        kind, inner = kind_of(node)
        if kind == "parenthesized":
            return self._call(inner["inputs"], inner["output"])
        constraints = (
            f"{constraint['name']} = {self._term(constraint['binding'])}"
            for constraint in inner["constraints"]
        )
        return listed([*map(self._term, inner["args"]), *constraints], "<", ">")

    def bounds(self, bounds: list[Node]) -> str:
        return " + ".join(sorted(map(self._term, bounds)))

    def signature(self, signature: Node) -> str:
        inputs = signature["inputs"]
        receiver = "self: " if inputs and inputs[0][0] == "self" else ""
        call = self._call([node for _, node in inputs], signature["output"])
        return f"({receiver}{call[1:]}"

    def parameters(self, generics: Node) -> str:
        names = []
        for parameter in generics["params"]:
            kind, inner = kind_of(parameter["kind"])
            default = inner.get("default")
            if kind == "const":
                names.append(f"const {parameter['name']}: {self.type(inner['type'])}")
            elif not inner.get("is_synthetic"):
                names.append(parameter["name"] + (f" = {self.type(default)}" if default else ""))
        return listed(names, "<", ">")

    def conditions(self, generics: Node) -> str:
        """Every bound as a `where` clause, wherever it was written."""
        bounded = []
        for parameter in generics["params"]:
            _, inner = kind_of(parameter["kind"])
            if not inner.get("is_synthetic"):
                bounded.append((parameter["name"], inner))
        for predicate in generics["where_predicates"]:
            _, inner = kind_of(predicate)
            bounded.append((inner.get("lifetime") or self.type(inner["type"]), inner))
        clauses = {
            f"{name}: {bound}"
            for name, inner in bounded
            for bound in [*map(self._term, inner.get("bounds", [])), *inner.get("outlives", [])]
        }
        return listed(sorted(clauses), " where ")

    def _call(self, inputs: list[Node], output: Node | None) -> str:
        returns = f" -> {self.type(output)}" if output else ""
        return f"({', '.join(map(self.type, inputs))}){returns}"

    def _term(self, node: Node) -> str:
        """A generic argument, a bound, or what an associated type is bound to."""
        kind, inner = kind_of(node)
        match kind:
            case "type":
                return self.type(inner)
            case "lifetime" | "outlives" | "param":
                return str(inner)
            case "const" | "constant":
                return str(inner["expr"])
            case "equality":
                return self._term(inner)
            case "constraint":
                return f"impl {self.bounds(inner)}"
            case "trait_bound":
                return ("?" if inner["modifier"] == "maybe" else "") + self.path(inner["trait"])
            case "use":
                return f"use<{', '.join(map(self._term, inner))}>"
        raise ValueError(f"rustdoc has a new kind of argument or bound: {kind}")
