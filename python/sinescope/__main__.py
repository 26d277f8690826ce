"""The `sinescope` command of an installed package."""

import os
import signal
import sys

from ._process import Error, environment, program


def main() -> None:
    """Becomes the program."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    try:
        os.execve(program(), ["sinescope", *sys.argv[1:]], environment())
    except Error as error:
        print(f"sinescope: {error}", file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    main()
