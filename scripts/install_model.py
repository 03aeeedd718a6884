"""Install spaCy pipelines into this Python: by spaCy's own download, or else from conda-forge.

Usage: python scripts/install_model.py en_core_web_md [en_core_web_sm ...]
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

SPACY = [sys.executable, "-m", "spacy"]
# Behind a firewall that drops connections, spaCy's download would wait for minutes.
SECONDS_TO_ANSWER = 30


def spacy_can_download(name: str) -> bool:
    command = [*SPACY, "info", name, "--url"]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=SECONDS_TO_ANSWER)
    except subprocess.SubprocessError:
        return False
    return True


def from_spacy(name: str) -> bool:
    return subprocess.run([*SPACY, "download", name]).returncode == 0


def from_conda_forge(name: str) -> bool:
    conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if conda is None:
        return False
    series = ".".join(version("spacy").split(".")[:2])
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "environment")
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge"]
        package = f"spacy-model-{name}={series}"
        if subprocess.run([conda, "create", "-p", prefix, *options, package]).returncode:
            return False
        # In an environment with no Python, each client has its own place for the package.
        [metadata] = prefix.glob(f"**/{name}-*.dist-info")
        for folder in (metadata, metadata.with_name(name)):
            target = Path(sysconfig.get_path("purelib"), folder.name)
            shutil.copytree(folder, target, dirs_exist_ok=True)
    return True


def main(names: list[str]) -> None:
    missing = [name for name in names if find_spec(name) is None]
    download = bool(missing) and spacy_can_download(missing[0])
    for name in missing:
        print(f"Installing {name}", file=sys.stderr)
        if not ((download and from_spacy(name)) or from_conda_forge(name)):
            sys.exit(
                f"Could not install {name}. Either make `python -m spacy download {name}` work, "
                "or put micromamba on the PATH, to take it from conda-forge."
            )


if __name__ == "__main__":
    main(sys.argv[1:])
