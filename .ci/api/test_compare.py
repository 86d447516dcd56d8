"""Plants each kind of break in a tiny crate, and makes each kind of change that must pass."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from changelog import unexplained
from compare import breaks, listings

FLAGS = ["-Z", "unstable-options", "--output-format", "json", "--document-hidden-items"]
OPEN = "#[non_exhaustive] "
SEALED = "mod private { pub trait Sealed {} } pub trait T: private::Sealed "
TWINS = "pub mod a { pub struct S; } pub mod b { pub struct S; } "

# The release, the change, and a part of what must be reported.
BREAKS = {
    "removed function": ("pub fn f() {}", "", "fn lib::f"),
    "hidden function": ("pub fn f() {}", "#[doc(hidden)] pub fn f() {}", "fn lib::f"),
    "changed parameter": ("pub fn f(_: u8) {}", "pub fn f(_: u16) {}", "f(u8)"),
    "changed result": ("pub fn f() -> u8 { 0 }", "pub fn f() -> i8 { 0 }", "-> u8"),
    "namesake": (TWINS + "pub fn f(_: a::S) {}", TWINS + "pub fn f(_: b::S) {}", "f(lib::a::S)"),
    "new bound": ("pub fn f<T>(_: T) {}", "pub fn f<T: Send>(_: T) {}", "f<T>(T)"),
    "no longer const": ("pub const fn f() {}", "pub fn f() {}", "is const"),
    "removed method": ("pub struct S; impl S { pub fn f(&self) {} }", "pub struct S;", "S::f"),
    "removed impl": ("#[derive(Clone)] pub struct S;", "pub struct S;", "Clone for lib::S"),
    "lost auto trait": ("pub struct S(u8);", "pub struct S(*const u8);", "Send for lib::S"),
    "removed path": ("pub mod a { pub struct S; } pub use a::S;", "pub struct S;", "lib::a::S"),
    "removed behind a glob": ("mod a { pub struct S; } pub use self::a::*;", "", "struct lib::S"),
    "changed field": ("pub struct S { pub a: u8 }", "pub struct S { pub a: i8 }", "S.a: u8"),
    "new field": ("pub struct S {}", "pub struct S { pub a: u8 }", "exhaustive lib::S"),
    "new private field": ("pub struct S {}", "pub struct S { a: u8 }", "exhaustive lib::S"),
    "new tuple field": ("pub struct S(pub u8);", "pub struct S(pub u8, u8);", "exhaustive lib::S"),
    "removed variant": (OPEN + "pub enum E { A, B }", OPEN + "pub enum E { A }", "E::B"),
    "new variant": ("pub enum E { A }", "pub enum E { A, B }", "exhaustive lib::E"),
    "new hidden variant": ("pub enum E { A }", "pub enum E { A, #[doc(hidden)] B }", "lib::E"),
    "new field of a variant": (
        OPEN + "pub enum E { A {} }",
        OPEN + "pub enum E { A { a: u8 } }",
        "exhaustive lib::E::A",
    ),
    "non_exhaustive struct": ("pub struct S;", OPEN + "pub struct S;", "exhaustive lib::S"),
    "non_exhaustive enum": ("pub enum E { A }", OPEN + "pub enum E { A }", "exhaustive lib::E"),
    "non_exhaustive variant": ("pub enum E { A }", f"pub enum E {{ {OPEN} A }}", "lib::E::A"),
    "new required method": ("pub trait T {}", "pub trait T { fn f(&self); }", "by lib::T: f"),
    "hidden required method": (
        "pub trait T {}",
        "pub trait T { #[doc(hidden)] fn f(&self); }",
        "by lib::T: f",
    ),
    "lost default": ("pub trait T { fn f() {} }", "pub trait T { fn f(); }", "by lib::T: f"),
    "new supertrait": ("pub trait T {}", "pub trait T: Send {}", "Send"),
    "newly sealed": ("pub trait T {}", SEALED + "{}", "can be implemented"),
    "no longer dyn": ("pub trait T {}", "pub trait T { fn f() {} }", "dyn compatible"),
}

ADDITIONS = {
    "new function": ("", "pub fn f() {}"),
    "new impl": ("#[derive(Debug)] pub struct S;", "#[derive(Debug, Clone)] pub struct S;"),
    "new variant": (OPEN + "pub enum E { A }", OPEN + "pub enum E { A, B }"),
    "new field": (OPEN + "pub struct S {}", OPEN + "pub struct S { pub a: u8 }"),
    "field beside a private one": ("pub struct S { a: u8 }", "pub struct S { a: u8, pub b: u8 }"),
    "new provided method": ("pub trait T {}", "pub trait T { fn f(&self) {} }"),
    "new default": ("pub trait T { fn f(); }", "pub trait T { fn f() {} }"),
    "method of a sealed trait": (SEALED + "{}", SEALED + "{ fn f(&self); }"),
    "renamed parameter": ("pub fn f(_a: u8) {}", "pub fn f(_b: u8) {}"),
    "removed hidden item": ("#[doc(hidden)] pub fn f() {}", ""),
    "moved item": (
        "mod a { pub struct S; } pub use a::S; pub fn f(_: S) {}",
        "pub mod b { mod c { pub struct S; } pub use self::c::*; } pub use b::S; pub fn f(_: S) {}",
    ),
}


def document(folder: Path, name: str, source: str, *options: str) -> None:
    """Writes a crate's JSON into the folder, and its metadata if another crate may need that."""
    common = ["-", "--crate-name", name, "--crate-type", "lib", "--edition", "2024", "-Awarnings"]
    commands = [["rustdoc", *common, *FLAGS, *options]]
    if name != "lib":
        commands.append(["rustc", *common, "--emit", "metadata"])
    for command in commands:
        subprocess.run(
            [*command, "--out-dir", str(folder)],
            input=source.encode(),
            env={**os.environ, "RUSTC_BOOTSTRAP": "1"},
            check=True,
        )


def report(release: str, current: str, new_crate: str = "") -> str:
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "release"), Path(scratch, "current")
        document(before, "lib", release)
        if new_crate:
            document(after, "new", new_crate)
        options = ["--extern", f"new={after}/libnew.rmeta"] if new_crate else []
        document(after, "lib", current, *options)
        return "\n".join(breaks(*listings(before, after)))


def reports(changes: Sequence[Sequence[str]]) -> list[str]:
    """One report for each change. They are modules of one crate, since rustdoc is slow to start."""
    release, current = (
        "".join(f"pub mod m{at} {{ {change[side]} }}" for at, change in enumerate(changes))
        for side in (0, 1)
    )
    lines = report(release, current).splitlines()
    return [
        "\n".join(line.replace(module, "lib::") for line in lines if module in line)
        for module in (f"lib::m{at}::" for at in range(len(changes)))
    ]


class Compare(unittest.TestCase):
    def test_each_break_is_reported(self) -> None:
        for name, found in zip(BREAKS, reports(list(BREAKS.values())), strict=True):
            with self.subTest(name):
                self.assertIn(BREAKS[name][2], found)

    def test_each_addition_passes(self) -> None:
        for name, found in zip(ADDITIONS, reports(list(ADDITIONS.values())), strict=True):
            with self.subTest(name):
                self.assertEqual(found, "")

    def test_a_module_can_become_a_crate(self) -> None:
        module = "mod rule { pub enum E { A } } pub use rule::E; pub fn f(_: E) {}"
        release = f"pub mod check {{ {module} }} pub fn g(_: check::E) {{}}"
        current = "pub use new as check; pub fn g(_: check::E) {}"
        self.assertEqual(report(release, current, module), "")

    def test_a_break_behind_a_re_export_is_reported(self) -> None:
        found = report(
            "pub mod check { pub enum E { A } }", "pub use new as check;", "pub enum E { A, B }"
        )
        self.assertEqual(found, "no longer holds: exhaustive lib::check::E { A }")


class Changelog(unittest.TestCase):
    def unexplained(self, release: str, current: str, upgrading: str) -> list[str]:
        older = "## 1\n### Upgrading\n| `S::f` | Call `g` |\n"
        changelog = f"# Changelog\n## 2\n### Upgrading\n{upgrading}\n### New\n- `S::f`. New.\n"
        return unexplained(report(release, current).splitlines(), changelog + older)

    def test_a_break_passes_only_if_its_item_is_named_with_a_step(self) -> None:
        change = ("pub struct S; impl S { pub fn f(&self) {} }", "pub struct S;")
        for entry in ("| `S::f` is gone | Call `g` |", "- `S::f` is gone. Call `g`."):
            self.assertEqual(self.unexplained(*change, entry), [], entry)
        for entry in ("", "| `S::f` | |", "- `S::f` is gone.", "| `S`, `f` | Call `S::f` |"):
            self.assertNotEqual(self.unexplained(*change, entry), [], entry)

    def test_a_module_that_is_gone_explains_its_items_and_no_other(self) -> None:
        release = "pub mod a { pub struct S; } pub fn f(_: a::S) {} pub fn g(_: u8) {}"
        current = "pub mod b { pub struct S; } pub fn f(_: b::S) {} pub fn g(_: u16) {}"
        found = self.unexplained(release, current, "| `a` has moved | Use `b` |")
        self.assertEqual(found, ["no longer holds: fn lib::g(u8)"])


if __name__ == "__main__":
    unittest.main()
