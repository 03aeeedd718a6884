"""Reuters-21578, Distribution 1.0 (David D. Lewis), as documents with their topics in `meta`.

python -m benchmarks.patterns.reuters reuters21578.tar.gz corpus/reuters
"""

import argparse
import html
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document

_STORY = re.compile(
    r'<REUTERS TOPICS="YES" LEWISSPLIT="(?P<split>\w+)".*?NEWID="(?P<id>\d+)">'
    r".*?<TOPICS>(?P<topics>.*?)</TOPICS>(?P<rest>.*?)</REUTERS>",
    re.DOTALL,
)
_BODY = re.compile(r"<BODY>(.*?)</BODY>", re.DOTALL)


def read_reuters(archive: Path, split: str) -> Iterator[Document]:
    """The bodies of the stories with TOPICS="YES" in the split "train" or "test"."""
    with tarfile.open(archive) as files:
        for member in sorted(files.getnames()):
            if not member.endswith(".sgm"):
                continue
            for story in _STORY.finditer(files.extractfile(member).read().decode("latin-1")):
                body = _BODY.search(story["rest"])
                if body and story["split"] == split.upper():
                    topics = re.findall(r"<D>(.*?)</D>", story["topics"])
                    yield Document(story["id"], html.unescape(body[1]), meta={"topics": topics})


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert Reuters-21578 to JSON Lines.")
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    for split in ("train", "test"):
        stories = read_reuters(arguments.archive, split)
        write_documents(arguments.output / f"{split}.jsonl", stories, overwrite=True)


if __name__ == "__main__":
    main()
