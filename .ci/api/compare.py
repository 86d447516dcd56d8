"""Usage: compare.py RELEASE CURRENT CHANGELOG. The first two are folders of rustdoc's JSON.

Exits with 1 on a break for which the changelog gives no upgrade step.
"""

import sys
from pathlib import Path

from changelog import unexplained
from listing import Listing
from rustdoc import Workspace


def breaks(release: Listing, current: Listing) -> list[str]:
    found = [f"no longer holds: {line}" for line in release.lines - current.lines]
    for trait, required in release.required.items():
        added = current.required.get(trait, set()) - required
        found += (f"newly required by {trait}: {name}" for name in added)
    return sorted(found)


def listings(release_folder: Path, current_folder: Path) -> tuple[Listing, Listing]:
    release = Listing(Workspace(release_folder))
    return release, Listing(Workspace(current_folder), set(release.names.values()))


def main() -> int:
    release, current = listings(Path(sys.argv[1]), Path(sys.argv[2]))
    if not release.lines:
        sys.exit(f"{sys.argv[1]} holds no API")
    found = breaks(release, current)
    missing = unexplained(found, Path(sys.argv[3]).read_text(encoding="utf-8"))
    for line in missing:
        print(line)
    added = len(current.lines - release.lines)
    print(f"{len(release.lines)} lines in the release, {added} added, {len(found)} broken")
    print(f"{len(missing)} of those have no upgrade step in {sys.argv[3]}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
