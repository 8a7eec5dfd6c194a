"""The `gridmill` command."""

import sys

from . import _native


def main() -> None:
    """Run the command with this process's arguments, and exit with its code."""
    sys.exit(_native.command([sys.executable, "-m", "gridmill"], sys.argv[1:]))


if __name__ == "__main__":
    main()
