"""Finds llama.cpp and a small model. Run as a script, it first fetches whichever is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(__file__).parents[2] / ".cache" / "llama"
MODEL_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def server():
    return shutil.which("llama-server") or str(CACHE / "conda" / "bin" / "llama-server")


def model():
    return Path(os.environ.get("LLAMA_MODEL") or CACHE / "model.gguf")


def fetch_server():
    if not shutil.which("micromamba"):
        sys.exit(
            "llama-server was not found. Put it on PATH (`brew install llama.cpp`, or a release from "
            "https://github.com/ggml-org/llama.cpp), or install micromamba, and it will come from conda-forge."
        )
    # On Linux the solver may otherwise choose a GPU build, which is gigabytes.
    package = "llama.cpp=*=cpu*" if sys.platform == "linux" else "llama.cpp"
    run("micromamba", "create", "-y", "-q", "-p", CACHE / "conda", "--override-channels", "-c", "conda-forge", package)


def fetch_model():
    if os.environ.get("LLAMA_MODEL"):
        sys.exit(f"LLAMA_MODEL names {model()}, which is not a file.")
    # The converter's packages get an environment of their own, so that .venv holds only what is pinned.
    python = CACHE / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", CACHE / "venv")
    run(python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "gguf", "numpy", "huggingface_hub")
    run(python, Path(__file__).with_name("to_gguf.py"), MODEL_NAME, model())


def run(*command):
    print(*command, flush=True)
    if subprocess.run(command, env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}).returncode:
        sys.exit("That failed. To fetch nothing, put llama-server on PATH and name a GGUF file in LLAMA_MODEL.")


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    (CACHE / ".gitignore").write_text("*\n")
    if not shutil.which(server()):
        fetch_server()
    if not model().is_file():
        fetch_model()
