"""Where the tree is, and the build that is tested."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILD = (ROOT / os.environ.get("WEFT_BUILD", "build")).resolve()
