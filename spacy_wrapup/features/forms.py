"""More of each word's lemma, spelling and preposition, for languages that WordNet does not class.

Their words inflect more too, and an ending tells a nominalised verb or the head of a compound.
"""

import numpy as np

from spacy_wrapup.features.edges import Choices, choices
from spacy_wrapup.features.heads import Heads, head_features
from spacy_wrapup.features.templates import template
from spacy_wrapup.features.words import Combinations, Words, hashed, to_features
from spacy_wrapup.text.tokens import Tokens

_MOST_DEPENDENTS = 4
_WIDTH = 11 + 2 * _MOST_DEPENDENTS
_EDGES = Combinations(
    """
    lemma, lemma@out, suffix, suffix@out, prefix, prefix@out, lemma lemma@head,
    lemma@out lemma@head, lemma@beyond lemma@head, lemma@head pos@out, lemma@head pos,
    pos@head pos pos@out, lemma@in lemma, suffix@head pos@out, pos pos@out pos@beyond,
    lower@out pos@beyond lemma@head
    """
)


def _keys(tokens: Tokens, word: int) -> list[int]:
    lemmas, pos, relation = tokens.lemmas, tokens.pos[word], tokens.grammar.relation
    lemma, own, above = lemmas[word], relation(tokens, word), lemmas[tokens.heads[word]]
    parts = [
        *((lemma[-2:],), (lemma[-4:],), (lemma[-5:],), (lemma[:6],), (lemma[:5], pos)),
        *((own, pos), (own, above), (own, lemma), (own, above, lemma)),
        *((*lemmas[word - 1 : word], lemma), (lemma, *lemmas[word + 1 : word + 2])),
    ]
    below = [relation(tokens, child) for child in tokens.children[word][:_MOST_DEPENDENTS]]
    keys = [hashed(" ".join(part)) + (number << 32) for number, part in enumerate(parts, 1)]
    keys += [hashed(f"below {name} {other}") for name in below for other in (pos, lemma)]
    return keys + [0] * (_WIDTH - len(keys))


@template("head-forms.v1")
def head_forms(heads: Heads) -> np.ndarray:
    tokens = heads.words.tokens
    keys = np.array([_keys(tokens, word) for word in heads.chosen.tolist()], dtype=np.uint64)
    return np.hstack([head_features(heads), to_features(keys.reshape(-1, _WIDTH))])


@template("edge-forms.v1")
def edge_forms(
    words: Words, heads: np.ndarray, columns: np.ndarray, side: int, width: int
) -> Choices:
    return choices(words, heads, columns, side, width, _EDGES)
