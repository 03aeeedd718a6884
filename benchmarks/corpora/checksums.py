"""python -m benchmarks.corpora.checksums FILE=MD5...

`spacy project assets` reports a failed download or a wrong checksum, but exits 0. This does not.
"""

import hashlib
import sys
from pathlib import Path


def fault(path: Path, expected: str) -> str | None:
    if not path.is_file():
        return f"{path} is missing. Fetch it with `spacy project assets`."
    actual = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
    if actual != expected:
        return f"{path} has the checksum {actual}, not {expected}. Delete it and fetch it again."
    return None


if __name__ == "__main__":
    pairs = (argument.rsplit("=", 1) for argument in sys.argv[1:])
    faults = [fault(Path(name), expected) for name, expected in pairs]
    sys.exit("\n".join(filter(None, faults)) or None)
