"""Builds the frontend into the wheel, so that installing from git or an sdist gives the whole product."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontendHook(BuildHookInterface[BuilderConfig]):
    _output: TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves what `make setup` builds.
        if version == "editable":
            return
        frontend = Path(self.root, "frontend")
        if not _has_current_packages(frontend):
            _npm(frontend, "ci", "--include=dev", "--no-audit", "--no-fund")
        # Not in its usual place, where a running server may be reading the last build.
        self._output = TemporaryDirectory()
        _npm(frontend, "run", "build", "--", "--outDir", self._output.name)
        build_data["force_include"][self._output.name] = "coldframe/web/static"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._output:
            self._output.cleanup()


def _has_current_packages(frontend: Path) -> bool:
    installed = frontend / "node_modules" / ".package-lock.json"
    return installed.exists() and installed.stat().st_mtime >= (frontend / "package-lock.json").stat().st_mtime


def _npm(frontend: Path, *arguments: str) -> None:
    advice = "Building Coldframe needs Node 20.19 or newer (https://nodejs.org). A built wheel needs no Node."
    npm = shutil.which("npm")
    if not npm:
        sys.exit(f"npm was not found. {advice}")
    if subprocess.run([npm, *arguments], cwd=frontend).returncode:
        sys.exit(f"`npm {' '.join(arguments[:2])}` failed; its output is above. {advice}")
