"""A workspace's public API as lines, each of which a user's program can rely on."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from rustdoc import Crate, Key, Node, Workspace, kind_of
from spelling import Speller

# Traits that the compiler adds, and that no caller of these crates relies on.
IGNORED_TRAITS = {"Freeze", "RefUnwindSafe", "StructuralPartialEq", "UnsafeUnpin", "UnwindSafe"}
# Stands for a type or trait that a user cannot name.
PRIVATE = "{private}"


class Listing:
    """Items go by a public path, so it does not matter which module or crate declares them."""

    def __init__(self, workspace: Workspace, known_names: Collection[str] = ()) -> None:
        """An item that has one of `known_names` among its paths goes by that."""
        self._workspace = workspace
        self.names = {
            key: min(paths, key=lambda path: (path not in known_names, rank(key, path)))
            for key, paths in workspace.paths.items()
        }
        self.lines: set[str] = set()
        # For each trait that users can implement, what they must write.
        self.required: dict[str, set[str]] = {}
        for key, name in self.names.items():
            for path in workspace.paths[key]:
                # A module is no more than its members, which have their own lines.
                is_alias = path != name and key[0] != "module"
                self.lines.add(f"path {path} is {name}" if is_alias else f"path {path}")
            if key in workspace.declared:
                self.lines.update(self._declaration(name, *workspace.declared[key]))

    def _name_of(self, crate: Crate, path: Node) -> str:
        key = crate.key(path["id"])
        if key and not self._workspace.is_own(key):
            # The modules between can be private, and change with the other crate's version.
            segments = key[1].split("::")
            is_standard = segments[0] in {"core", "alloc", "std"}
            return key[1] if is_standard else f"{segments[0]}::{segments[-1]}"
        return self.names.get(key, PRIVATE) if key else PRIVATE

    def _declaration(self, name: str, crate: Crate, item: Node) -> Iterator[str]:
        spell = Speller(partial(self._name_of, crate))
        kind, inner = kind_of(item["inner"])
        if kind not in {"struct", "enum", "trait"}:
            yield from member(spell, name, item)
            return
        generics = inner["generics"]
        yield f"{kind} {name}{spell.parameters(generics)}{spell.conditions(generics)}"
        if kind == "struct":
            yield from fields(spell, name, crate, item)
        elif kind == "enum":
            yield from variants(spell, name, crate, item)
        else:
            yield from self._trait(spell, name, crate, inner)
        for block in crate.items(inner.get("impls") or inner.get("implementations") or []):
            yield from implementation(spell, crate, block["inner"]["impl"])

    def _trait(self, spell: Speller, name: str, crate: Crate, trait: Node) -> Iterator[str]:
        for bound in trait["bounds"]:
            if PRIVATE not in (supertrait := spell.bounds([bound])):
                yield f"trait {name}: {supertrait}"
        for item in crate.items(trait["items"]):
            yield from member(spell, f"{name}::{item['name']}", item)
        if trait["is_dyn_compatible"]:
            yield f"trait {name} is dyn compatible"
        if not self._is_sealed(crate, trait):
            yield f"trait {name} can be implemented" + " unsafely" * trait["is_unsafe"]
            # Hidden items must be written too.
            items = filter(None, map(crate.item, trait["items"]))
            self.required[name] = {item["name"] for item in items if not has_default(item)}
            self.required[name].update(spell.bounds([bound]) for bound in trait["bounds"])

    def _is_sealed(self, crate: Crate, trait: Node) -> bool:
        paths = (
            bound["trait_bound"]["trait"] for bound in trait["bounds"] if "trait_bound" in bound
        )
        for path in paths:
            if self._name_of(crate, path) == PRIVATE:
                return True
            if (key := crate.key(path["id"])) in self._workspace.declared:
                owner, supertrait = self._workspace.declared[key]
                if self._is_sealed(owner, supertrait["inner"]["trait"]):
                    return True
        return False


def rank(key: Key, path: str) -> tuple[bool, int, str]:
    """Puts first the shortest path in the crate that declares the item."""
    return (path.split("::")[0] != key[1].split("::")[0], path.count("::"), path)


def has_default(item: Node) -> bool:
    kind, inner = kind_of(item["inner"])
    return bool(inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]])


def member(spell: Speller, name: str, item: Node, conditions: str = "") -> Iterator[str]:
    """A function, constant or type alias, on its own or in a trait or an `impl`."""
    kind, inner = kind_of(item["inner"])
    if kind == "function":
        generics, header = inner["generics"], inner["header"]
        words = "async " * header["is_async"] + "unsafe " * header["is_unsafe"]
        signature = spell.parameters(generics) + spell.signature(inner["sig"])
        yield f"{words}fn {name}{signature}{spell.conditions(generics)}{conditions}"
        if header["is_const"]:
            yield f"fn {name} is const"
    elif kind in {"constant", "static", "assoc_const"}:
        yield f"{kind} {name}: {spell.type(inner['type'])}{conditions}"
    elif kind in {"type_alias", "assoc_type"}:
        bounds = f": {spell.bounds(inner['bounds'])}" if inner.get("bounds") else ""
        value = f" = {spell.type(inner['type'])}" if inner["type"] else ""
        yield f"type {name}{spell.parameters(inner['generics'])}{bounds}{value}{conditions}"


def fields(spell: Speller, name: str, crate: Crate, item: Node) -> Iterator[str]:
    """Those of a struct or variant. If a user can write them all out, one more line says so."""
    form, content = kind_of(kind_of(item["inner"])[1]["kind"])
    ids = content["fields"] if isinstance(content, dict) else content or []
    public = crate.items(ids)
    for field in public:
        yield f"field {name}.{field['name']}: {spell.type(field['inner']['struct_field'])}"
    has_private = len(public) < len(ids) or (
        isinstance(content, dict) and content["has_stripped_fields"]
    )
    if not has_private and "non_exhaustive" not in item["attrs"]:
        names = ", ".join(sorted(field["name"] for field in public))
        shape = "" if content is None else f"({names})" if form == "tuple" else f" {{ {names} }}"
        yield f"exhaustive {name}{shape}"


def variants(spell: Speller, name: str, crate: Crate, item: Node) -> Iterator[str]:
    ids = item["inner"]["enum"]["variants"]
    for variant in crate.items(ids):
        yield f"variant {name}::{variant['name']}"
        yield from fields(spell, f"{name}::{variant['name']}", crate, variant)
    if "non_exhaustive" not in item["attrs"]:
        # A `match` must cover hidden variants too.
        names = sorted(variant["name"] for variant in filter(None, map(crate.item, ids)))
        yield f"exhaustive {name} {{ {' | '.join(names)} }}"


def implementation(spell: Speller, crate: Crate, block: Node) -> Iterator[str]:
    trait = block["trait"]
    if block["blanket_impl"] or block["is_negative"]:
        return
    if trait and trait["path"].split("::")[-1] in IGNORED_TRAITS:
        return
    spell = replace(spell, self_type=spell.type(block["for"]))
    conditions = spell.conditions(block["generics"])
    items = crate.items(block["items"])
    if not trait:
        for item in items:
            yield from member(spell, f"{spell.self_type}::{item['name']}", item, conditions)
    elif PRIVATE not in (header := f"{spell.path(trait)} for {spell.self_type}"):
        yield f"impl {header}{conditions}"
        # The trait fixes the signatures of its methods.
        for item in items:
            if "assoc_type" in item["inner"]:
                yield from member(spell, f"<{header}>::{item['name']}", item)
