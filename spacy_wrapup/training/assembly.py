"""Puts a pipeline together round the user's base, and saves it."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Config

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.training.trainer import Trainer

CONFIGS = Path(__file__).parent.parent / "configs"
_LEARNED = ("wrapup_concepts", "wrapup_coref", "wrapup_discourse")


def add_components(nlp: Language) -> Language:
    """Add what the base lacks, and replace whatever it learned of another schema."""
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    if "wrapup_clean" not in present:
        nlp.add_pipe("wrapup_clean", first=True)
    if "wrapup_svo" not in present:
        nlp.add_pipe("wrapup_svo")
    for factory in _LEARNED:
        if factory in present:
            nlp.remove_pipe(present[factory])
        nlp.add_pipe(factory)
    nlp.config["nlp"]["after_pipeline_creation"] = {"@callbacks": "wrapup.fast_backend.v1"}
    # The base's name and scores do not describe this pipeline. Its licence and sources still hold.
    credit = f"Linked records, on top of {nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}."
    nlp.meta.update(name="wrapup_records", version="0.0.0", description=credit, performance={})
    return nlp


def load_trainer(config: str | Path = "default", **settings: Any) -> Trainer:
    """The callback that `spacy train` would run with this config: ours by name, or a file."""
    ours = CONFIGS / f"{config}.cfg"
    path = ours if ours.is_file() else Path(config)
    if not path.is_file():
        raise WrapupError(f"{config}: no such config. Give a file, or default, id3 or encoder.")
    try:
        block = Config().from_disk(path)["initialize"]["after_init"] | settings
        trainer = spacy.registry.resolve({"trainer": block})["trainer"]
    except WrapupError:
        raise
    except Exception as error:
        raise WrapupError(f"{path}: cannot use its [initialize.after_init]. {error}") from None
    if not isinstance(trainer, Trainer):
        raise WrapupError(f"{path}: its [initialize.after_init] must be wrapup.Trainer.v1.")
    return trainer
