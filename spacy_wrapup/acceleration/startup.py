"""Starting a command quickly. This is imported before spaCy, so it must not import it."""

import gc
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

# In a config: any component or architecture but those that are known to wrap no PyTorch model.
_MAY_WRAP_TORCH = re.compile(
    rb'@architectures *= *"(?!spacy\.(?!Torch))'
    rb'|factory *= *"(?!wrapup_|(?:tok2vec|tagger|parser|ner|senter|sentencizer'
    rb'|morphologizer|attribute_ruler|(?:trainable_)?lemmatizer|entity_ruler)")'
)


def import_libraries_for(pipeline: str | Path, has_users_code: bool) -> None:
    """Thinc and LightGBM import whatever they can serve, which takes longer than all of spaCy.

    This hides those from them for the rest of the process, so it is for commands, not libraries.
    """
    config = Path(pipeline, "config.cfg")
    if has_users_code or not config.is_file() or _MAY_WRAP_TORCH.search(config.read_bytes()):
        return
    hidden = {name: None for name in ("torch", "sklearn", "pandas") if name not in sys.modules}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        with collector_paused(), suppress(OSError):  # Loading the pipeline explains this one.
            import_module("spacy")
            import_module("lightgbm")
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and no cycles, which Python would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
