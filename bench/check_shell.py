"""Checks that shfmt splits every generated line that our shell parser accepts in the same way."""

import argparse
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/approval"))

import shell_comparison  # noqa: E402


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--count", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    tool = options.build / "tests/tool_shell"
    result = shell_comparison.compare(tool, options.seed, options.count)
    for line in sorted(result.differing, key=len)[:20]:
        print(f"differs: {line!r}")
    print(f"{result.same} the same, {len(result.differing)} different, {result.refused} refused")
    return 1 if result.differing else 0


if __name__ == "__main__":
    sys.exit(main())
