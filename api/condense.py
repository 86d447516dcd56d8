"""Turns the output of cargo-public-api into a sorted listing that a reviewer can read."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable

# Traits that the compiler adds, and that no caller of these crates relies on.
IGNORED = {"Freeze", "RefUnwindSafe", "StructuralPartialEq", "UnsafeUnpin", "UnwindSafe"}
# A type that has every trait of a group gets one line for them all.
GROUPS = [
    {"Debug", "Send", "Sync", "Unpin"},
    {"Clone", "Deserialize<'de>", "PartialEq", "Serialize"},
]
TRAIT_IMPL = re.compile(r"impl(?:<.*?>)? (?P<trait>.+?) for (?P<type>.+)")
METHOD = re.compile(r"pub (?:const )?fn [\w:]*::[A-Z][^(]*::\w+[<(]")


def shorten(line: str, crate: str) -> str:
    """Drops the crate's own name, and other crates' paths, which can name private modules."""
    return re.sub(
        r"\b(?:[a-z_][a-z0-9_]*::)+",
        lambda path: path[0].removeprefix(crate) if path[0].startswith(crate) else "",
        line,
    )


def condense(lines: Iterable[str], crate: str) -> list[str]:
    listing: set[str] = set()
    traits: defaultdict[str, set[str]] = defaultdict(set)
    in_trait_impl = False
    for line in lines:
        # The trait fixes the signatures of its methods.
        if in_trait_impl and METHOD.match(line):
            continue
        short = shorten(line.rstrip(), crate)
        impl = TRAIT_IMPL.fullmatch(short)
        in_trait_impl = bool(impl) or (in_trait_impl and line.startswith("pub type "))
        if impl:
            traits[impl["type"]].add(impl["trait"])
        elif not short.startswith("impl"):
            listing.add(short)
    for type_name, names in traits.items():
        names = {name for name in names if name not in IGNORED and not name.startswith("!")}
        for group in GROUPS:
            if group <= names:
                names = names - group | {" + ".join(sorted(group))}
        listing.update(f"impl {name} for {type_name}" for name in names)
    return sorted(listing, key=str.encode)


if __name__ == "__main__":
    print(*condense(sys.stdin, f"{sys.argv[1]}::"), sep="\n")
