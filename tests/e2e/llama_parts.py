"""Finds llama.cpp and two small models. Run as a script, it first fetches whichever is missing."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CACHE = Path(__file__).parents[2] / ".cache" / "llama"
TINY = "SmolLM2-135M-Instruct"
"""Fast, and enough to test the protocol."""
SMALL = "SmolLM2-1.7B-Instruct"
"""Enough to choose a tool."""


def server():
    return shutil.which("llama-server") or str(CACHE / "conda" / "bin" / "llama-server")


def model(name):
    return Path(os.environ.get("LLAMA_MODEL") or CACHE / f"{name}-Q8_0.gguf")


def fetch_server():
    if not shutil.which("micromamba"):
        sys.exit(
            "llama-server was not found. Put it on PATH (`brew install llama.cpp`, or a release from "
            "https://github.com/ggml-org/llama.cpp), or install micromamba, and it will come from conda-forge."
        )
    # On Linux the solver may otherwise choose a GPU build, which is gigabytes.
    package = "llama.cpp=*=cpu*" if sys.platform == "linux" else "llama.cpp"
    run("micromamba", "create", "-y", "-q", "-p", CACHE / "conda", "--override-channels", "-c", "conda-forge", package)


def fetch_model(name):
    if os.environ.get("LLAMA_MODEL"):
        sys.exit(f"LLAMA_MODEL names {model(name)}, which is not a file.")
    # The converter's packages get an environment of their own, so that .venv holds only what is pinned.
    python = CACHE / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", CACHE / "venv")
    run(python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "gguf", "numpy", "huggingface_hub")
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        full, quantised = Path(scratch, "full.gguf"), Path(scratch, "quantised.gguf")
        run(python, Path(__file__).with_name("to_gguf.py"), f"HuggingFaceTB/{name}", full)
        run(Path(server()).with_name("llama-quantize"), full, quantised, "Q8_0")
        # Moved into place only when whole, so that an interrupted run is not taken for a finished one.
        quantised.replace(model(name))


def run(*command):
    print(*command, flush=True)
    if subprocess.run(command, env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}).returncode:
        sys.exit("That failed. To fetch nothing, put llama-server on PATH and name a GGUF file in LLAMA_MODEL.")


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    (CACHE / ".gitignore").write_text("*\n")
    if not shutil.which(server()):
        fetch_server()
    for wanted in (TINY, SMALL):
        if not model(wanted).is_file():
            fetch_model(wanted)
