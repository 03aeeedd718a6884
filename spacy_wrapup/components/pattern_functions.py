"""Rankers and word similarities for `configs/`. spaCy loads this often, so it imports late."""

from importlib import import_module
from typing import Any

from spacy.util import registry


def _module(name: str) -> Any:
    return import_module(f"spacy_wrapup.patterns.{name}")


def _wordnet(measure: str, cap: float, weigh_senses: bool) -> Any:
    similarity = _module("similarity")
    return similarity.WordNetSimilarity(getattr(similarity, measure), cap, weigh_senses)


@registry.misc("wrapup.JiangConrath.v1")
def make_jiang_conrath(cap: float = 1.0, weigh_senses: bool = False) -> Any:
    return _wordnet("jiang_conrath", cap, weigh_senses)


@registry.misc("wrapup.Lin.v1")
def make_lin(weigh_senses: bool = False) -> Any:
    return _wordnet("lin", 1.0, weigh_senses)


@registry.misc("wrapup.Resnik.v1")
def make_resnik(cap: float = 12.5, weigh_senses: bool = False) -> Any:
    """The default cap is just above the table's greatest information content."""
    return _wordnet("resnik", cap, weigh_senses)


@registry.misc("wrapup.WordVectors.v1")
def make_word_vectors() -> Any:
    return _module("similarity").vector_similarity


@registry.misc("wrapup.EventRanker.v1")
def make_event_ranker(threshold: float = 0.65) -> Any:
    return _module("events").EventRanker(threshold)


@registry.misc("wrapup.AnchoredRanker.v1")
def make_anchored_ranker(similarity: Any, threshold: float) -> Any:
    """Copies of the first release's default config still run, and get today's default."""
    return make_event_ranker()


@registry.misc("wrapup.SemanticRanker.v1")
def make_semantic_ranker(similarity: Any, best: int, within: float) -> Any:
    return _module("rankers").SemanticRanker(best, within, similarity)


@registry.misc("wrapup.DocumentRanker.v1")
def make_document_ranker(best: int, within: float) -> Any:
    return _module("rankers").DocumentRanker(best, within)


@registry.misc("wrapup.PatternLearner.v1")
def make_pattern_learner(
    ranker: Any,
    iterations: int,
    alpha: int,
    beta: float,
    word_model: bool,
    share: float | None = None,
) -> Any:
    return _module("learning").PatternLearner(ranker, iterations, alpha, beta, word_model, share)
