"""A user's own component, for `--code`. It fails or sends a signal where a document asks it to."""

import os
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

Doc.set_extension("tripped", default=False, force=True)


@Language.component("tripwire")
def tripwire(doc):
    doc._.tripped = True
    meta = doc.user_data.get("wrapup.document", {}).get("meta") or {}
    if "raise" in meta:
        raise RuntimeError(meta["raise"])
    if "log" in meta:
        with Path(meta["log"]).open("a") as log:
            print(os.getpid(), file=log)
    # The file holds the signal's number, and is taken away so that it strikes only once.
    if "signal" in meta and (armed := Path(meta["signal"])).exists():
        number = int(armed.read_text())
        armed.unlink()
        os.kill(os.getpid(), number)
    return doc
