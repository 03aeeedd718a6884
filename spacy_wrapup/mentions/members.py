"""Which member of a closed class an answer stands for: the one whose name is most like it."""

import numpy as np
from scipy.special import softmax

from spacy_wrapup.features.texts import words_of
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.slots import Slot

# What a word counts for that is in the text, but in no answer.
_UNASKED = 0.5
# Unrelated words have vectors about this alike.
_UNRELATED = 0.5
# Turns differences in likeness into odds.
_SHARPNESS = 12.0
# Of a record that is certain, a member's name says much even where the reader finds no answer.
_NEED_OF_ANSWER = 0.25
# Words that begin with so many same letters are taken for forms of one.
_STEM = 4
_CONTENT = frozenset(("NOUN", "PROPN", "VERB", "ADJ"))


def members(
    reading: Reading, slot: Slot, answers: dict[range, float], is_certain: bool
) -> dict[str, tuple[int, float]]:
    """Each member's most telling word, and its chance. `is_certain` is said of the record."""
    truths = {slot.notation.truth(member): member for member in slot.values}
    if truths.keys() == {True, False}:
        return _yes_or_no(reading, answers, truths[True], truths[False])
    names = [
        (number, words)
        for number, (member, keywords) in enumerate(slot.values.items())
        for name in (member, *keywords)
        if (words := _telling_words(reading, name))
    ]
    distinct = sorted({word for _, words in names for word in words})
    alike = dict(
        zip(distinct, _likeness(reading, distinct) * _weights(reading, answers), strict=True)
    )
    best = [(0.0, 0)] * len(slot.values)
    for number, words in names:
        table = np.array([alike[word] for word in words])
        best[number] = max(
            best[number], (table.max(axis=1).mean(), int(table.max(axis=0).argmax()))
        )
    chances = softmax(_SHARPNESS * np.array([likeness for likeness, _ in best]))
    chances *= max(answers.values(), default=0.0) ** (_NEED_OF_ANSWER if is_certain else 1)
    return {
        member: (word, chance)
        for member, (_, word), chance in zip(slot.values, best, chances.tolist(), strict=True)
    }


def _telling_words(reading: Reading, name: str) -> list[str]:
    words = words_of(name)
    return [word for word in words if not reading.doc.vocab[word].is_stop] or words


def _weights(reading: Reading, answers: dict[range, float]) -> np.ndarray:
    """What each word of the document counts for."""
    chances = np.zeros(len(reading.tokens))
    for words, chance in answers.items():
        chances[words] += chance
    weights = _UNASKED + (1 - _UNASKED) * chances / max(chances.max(), 1e-9)
    return weights * [pos in _CONTENT for pos in reading.tokens.pos]


def _yes_or_no(
    reading: Reading, answers: dict[range, float], yes: str, no: str
) -> dict[str, tuple[int, float]]:
    """Yes if some words answer the question, and are not denied."""
    negated, _ = reading.tokens.grammar.modality(reading.tokens)
    best = max(answers, key=answers.__getitem__, default=range(1))
    chance = 0.0 if any(negated[word] for word in best) else min(sum(answers.values()), 1.0)
    return {yes: (best[0], chance), no: (best[0], 1 - chance)}


def _likeness(reading: Reading, words: list[str]) -> np.ndarray:
    """Of each of these to each word of the document, from 0 to 1."""
    vocab = reading.doc.vocab
    theirs, places = np.unique(reading.tokens.lemmas, return_inverse=True)
    stems = (np.array([word[:_STEM] for word in own], dtype=str) for own in (words, theirs))
    alike = np.equal.outer(*stems).astype(float)
    if vocab.vectors.size and words:
        one, other = (np.array([vocab.get_vector(str(w)) for w in own]) for own in (words, theirs))
        lengths = np.outer(*(np.linalg.norm(own, axis=1) for own in (one, other)))
        cosines = one @ other.T / np.maximum(lengths, 1e-9)
        alike = np.maximum(alike, (cosines - _UNRELATED) / (1 - _UNRELATED))
    return alike[:, places]
