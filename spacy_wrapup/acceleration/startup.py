"""Starting a command quickly. This is imported before spaCy, so it must not import it."""

import gc
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

# In a config: any component or architecture but those that are known to wrap no PyTorch model.
_MAY_WRAP_TORCH = re.compile(
    rb'@architectures *= *"(?!spacy\.(?!Torch))'
    rb'|factory *= *"(?!wrapup_|(?:tok2vec|tagger|parser|ner|senter|sentencizer'
    rb'|morphologizer|attribute_ruler|lemmatizer|entity_ruler)")'
)


def import_spacy_for(pipeline: str | Path, has_users_code: bool) -> None:
    """Thinc imports PyTorch wherever it is installed, which takes twice as long as all of spaCy.

    This hides it from Thinc for the rest of the process, so it is for commands, not for libraries.
    """
    config = Path(pipeline, "config.cfg")
    if has_users_code or "torch" in sys.modules or not config.is_file():
        return
    if _MAY_WRAP_TORCH.search(config.read_bytes()):
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        with collector_paused():
            import_module("spacy")
    finally:
        del sys.modules["torch"]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage, which Python would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
