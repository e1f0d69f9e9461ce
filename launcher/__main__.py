"""`python -m banditscope`."""

import sys

from banditscope.tui.cli import main  # pyright: ignore[reportMissingImports]

sys.exit(main())
