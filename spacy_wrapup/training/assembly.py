"""Puts a pipeline together round the user's base."""

from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language
from spacy.util import dot_to_object
from thinc.api import Config

from spacy_wrapup.acceleration.backend import in_place_of
from spacy_wrapup.acceleration.vocabulary import save_no_words
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.training.trainer import Trainer

Made = TypeVar("Made")

CONFIGS = Path(__file__).parent.parent / "configs"
RECORD_COMPONENTS = ("wrapup_concepts", "wrapup_coref", "wrapup_discourse")


def add_components(nlp: Language) -> Language:
    """Add what the base lacks, and replace whatever it learned of another schema."""
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    if "wrapup_clean" not in present:
        nlp.add_pipe("wrapup_clean", first=True)
    if "wrapup_svo" not in present:
        nlp.add_pipe("wrapup_svo")
    for factory in RECORD_COMPONENTS:
        if factory in present:
            nlp.remove_pipe(present[factory])
        nlp.add_pipe(factory)
    nlp.config["nlp"]["after_pipeline_creation"] = {"@callbacks": "wrapup.fast_backend.v1"}
    # The base's name and scores do not describe this pipeline. Its licence and sources still hold.
    credit = f"Linked records, on top of {nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}."
    nlp.meta.update(name="wrapup_records", version="0.0.0", description=credit, performance={})
    return save_no_words(nlp)


def assemble(empty: Language) -> Language:
    """For `spacy train`: the pipeline of `wrapup train`, with the settings of the user's config."""
    nlp = add_components(load_pipeline(empty.config.interpolate()["paths"]["base"]))
    config, theirs = nlp.config, empty.config
    scores = config["training"]["score_weights"]
    weights = {name: None for name in scores if not name.startswith("records_")}
    config["paths"] |= theirs["paths"]
    config.update({section: theirs[section] for section in ("corpora", "training", "initialize")})
    for split, limit in (("train", 1), ("dev", None)):
        if config["corpora"][split]["@readers"] == "spacy.Corpus.v1":
            config["corpora"][split] = {
                "@readers": "wrapup.Corpus.v1",
                "path": f"${{paths.{split}}}",
                "schema_file": "${paths.schema}",
                "limit": limit,
            }
    # All learning happens in [initialize.after_init]. spaCy's loop only scores and saves.
    frozen = [name for name in nlp.pipe_names if name not in RECORD_COMPONENTS]
    weights |= theirs["training"]["score_weights"]
    config["training"].update(max_steps=1, frozen_components=frozen, score_weights=weights)
    return in_place_of(empty, nlp)


def load_trainer(config: str | Path = "default", **settings: Any) -> Trainer:
    """The callback that `spacy train` would run with this config: ours by name, or a file."""
    ours = {name: f"{name}.cfg" for name in ("default", "id3", "encoder")}
    return from_config(config, ours, "initialize.after_init", Trainer, settings)


def from_config(
    config: str | Path,
    ours: dict[str, str],
    section: str,
    kind: type[Made],
    settings: dict[str, Any],
) -> Made:
    """What one section of a config makes, with some of its settings replaced."""
    path = CONFIGS / ours[str(config)] if str(config) in ours else Path(config)
    if not path.is_file():
        raise WrapupError(f"{config}: no such config. Give a file, or one of: {', '.join(ours)}.")
    try:
        block = dot_to_object(Config().from_disk(path), section) | settings
        made = spacy.registry.resolve({"section": block})["section"]
    except WrapupError:
        raise
    except Exception as error:
        raise WrapupError(f"{path}: cannot use its [{section}]. {error}") from None
    if not isinstance(made, kind):
        raise WrapupError(f"{path}: its [{section}] must be wrapup.{kind.__name__}.v1.")
    return made
