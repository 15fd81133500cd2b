"""Finds the outside programs that a test needs."""

import os
import shutil
from pathlib import Path

import pytest

CHROMIUMS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    *(
        f"{applications}/{name}.app/Contents/MacOS/{name}"
        for applications in ("/Applications", Path.home() / "Applications")
        for name in ("Chromium", "Google Chrome")
    ),
]


def require(program: str, how_to_get_it: str) -> str:
    """The program's path. Without it the test skips; in CI, where a skip would go unseen, it fails."""
    candidates = [program]
    if program == "chromium":
        candidates = [chosen] if (chosen := os.environ.get("CHROMIUM")) else CHROMIUMS
    for candidate in candidates:
        if path := shutil.which(candidate):
            return path
    reason = f"{candidates[0]} was not found. {how_to_get_it}"
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
