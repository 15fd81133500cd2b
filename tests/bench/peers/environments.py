"""An environment for each peer, made at first use from its pinned requirements."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.bench.processes import ROOT

_UV = Path(sys.executable).with_name("uv")
_TRACING_OFF = {"LANGSMITH_TRACING": "false", "OPENAI_AGENTS_DISABLE_TRACING": "1", "OTEL_SDK_DISABLED": "true"}


@dataclass(frozen=True)
class Peer:
    name: str
    module: str

    def variables(self, model):
        return _TRACING_OFF | {"PEER": self.module, "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused"}

    def python(self):
        folder, pins = ROOT / ".cache/peers" / self.module, Path(__file__).with_name(f"{self.module}.txt")
        python, installed = folder / "bin/python", folder / pins.name
        if not installed.exists() or installed.read_text() != pins.read_text():
            print(f"Installing {self.name}", file=sys.stderr)
            subprocess.run([_UV, "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
            subprocess.run([_UV, "pip", "sync", "--quiet", "--compile-bytecode", "--python", python, pins], check=True)
            installed.write_text(pins.read_text())
        return python


PEERS = [
    Peer("LangGraph", "on_langgraph"),
    Peer("Strands", "on_strands"),
    Peer("Pydantic AI", "on_pydantic_ai"),
    Peer("OpenAI Agents", "on_openai_agents"),
]
