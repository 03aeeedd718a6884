"""Factories and their defaults. spaCy loads this for every pipeline, so it imports late."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from spacy_wrapup.components import pattern_functions  # noqa: F401
from spacy_wrapup.components.extensions import register_extensions


@Language.factory("wrapup_clean")
def make_clean(nlp: Language, name: str) -> Any:
    from spacy_wrapup.acceleration.backend import Cleaner

    register_extensions()
    return Cleaner(nlp, name)


@Language.factory("wrapup_svo", assigns=["doc._.svo"], requires=["token.dep", "token.lemma"])
def make_svo(nlp: Language, name: str) -> Any:
    from spacy_wrapup.components.svo import ClauseFinder

    register_extensions("svo")
    return ClauseFinder(nlp, name)


@Language.factory(
    "wrapup_patterns",
    assigns=["doc._.pattern_matches", "doc._.relevance"],
    requires=["doc._.svo"],
)
def make_patterns(nlp: Language, name: str) -> Any:
    from spacy_wrapup.components.patterns import PatternMatcher

    register_extensions("pattern_matches", "relevance", "pattern_relevance")
    return PatternMatcher(nlp, name)


@Language.factory("wrapup_concepts", assigns=["doc._.concept_nodes"], requires=["doc._.svo"])
def make_concepts(nlp: Language, name: str) -> Any:
    from spacy_wrapup.components.concepts import ConceptFinder

    register_extensions("concept_nodes")
    return ConceptFinder(nlp, name)


@Language.factory("wrapup_coref", assigns=["doc._.referents"], requires=["doc._.concept_nodes"])
def make_coref(nlp: Language, name: str) -> Any:
    from spacy_wrapup.components.coref import ReferentFinder

    register_extensions("referents")
    return ReferentFinder(nlp, name)


@Language.factory(
    "wrapup_discourse",
    assigns=["doc._.records"],
    requires=["doc._.referents"],
    default_config={"threshold": None},
    default_score_weights={
        "records_f": 1.0,
        "records_p": 0.0,
        "records_r": 0.0,
        "records_per_slot": None,
    },
)
def make_discourse(nlp: Language, name: str, threshold: float | None) -> Any:
    from spacy_wrapup.components.discourse import RecordBuilder

    register_extensions("records")
    return RecordBuilder(nlp, name, threshold=threshold)


@registry.callbacks("wrapup.fast_backend.v1")
def make_fast_backend() -> Callable[[Language], Language]:
    from spacy_wrapup.acceleration.backend import use_fast_backend
    from spacy_wrapup.acceleration.vocabulary import save_no_words

    return lambda nlp: save_no_words(use_fast_backend(nlp))
