"""Features in plain terms. A feature that is not listed here is shown by its own name."""

import re
from math import ceil

from spacy_wrapup.learners.base import Reason

_SIDES = {"1: ": "first of the pair: ", "2: ": "second of the pair: "}
_NAMES = {
    "rule of thumb": "score going in",
    "first score": "first stage's score",
    # Of a mention.
    "words score": "score from its word and neighbours",
    "network score": "score from word meanings",
    "patterns score": "score from its patterns",
    "encoder score": "score from the encoder",
    "answer score": "reader's chance that it is the answer",
    "encoder start score": "encoder's score for its first word",
    "encoder end score": "encoder's score for its last word",
    "answers in referent": "total chance that its mentions answer the slot's question",
    "answer about it": "chance that it answers a question about the other",
    "reader's guess": "score from the questions alone",
    "head score": "score of its head word",
    "other slot score": "best score for another slot",
    "left edge score": "certainty of where it starts",
    "right edge score": "certainty of where it ends",
    "edge score": "certainty of its edges",
    "sentence score": "chance that the sentence fills this slot",
    "document score": "chance that the document fills this slot",
    "known score": "number of training keys with this value",
    "written score": "confidence of its keyword or written entry",
    "category score": "likeness to the training texts with this category",
    "lead score": "lead over the next category",
    "usual score": "share of training texts with this category",
    "name in text score": "share of its name that the text has",
    "name in title score": "share of its name that the opening has",
    "rare word in text score": "rarity of the words of its name in the text",
    "rare word in title score": "rarity of the words of its name in the opening",
    "mention score": "score of a mention that states it",
    "same value total": "total score of the mentions that give this value",
    "same value best": "best score of the mentions that give this value",
    "same value nodes": "number of mentions that give this value",
    "same value lead": "lead of this value over the best other",
    "first place": "share of the text before the value's first mention",
    "place in text": "share of the text before it",
    "best before": "best score for the slot earlier in the text",
    "occurrences": "number of times that these very words occur",
    "word": "head word",
    "role": "grammatical role",
    "entity": "entity label",
    "length": "length in words",
    "gaps": "white space before and after it",
    "shape": "shape of its letters and digits",
    "mentions": "number of mentions",
    "extraction count": "number of patterns",
    "first sentence": "number of sentences before its first mention",
    "sentence number": "number of sentences before it",
    "best mention": "score of its best mention",
    "best head": "best head-word score of its mentions",
    "all mentions": "total score of its mentions",
    "referent in other slot": "best score of its mentions for another slot",
    "referent rank": "number of stronger candidates for the slot",
    "best in document": "document's best score for this slot",
    "document evidence": "total of the document's best scores",
    "other closed value": "best score of a rival value",
    "same closed value": "best score of this value",
    # Of a pair.
    "rank": "rank among the candidates",
    "common sentences": "number of sentences in common",
    "common phrases": "number of noun phrases in common",
    "common triggers": "number of governing verbs and nouns in common",
    "sentence distance": "distance in sentences",
    "word distance": "distance in words",
    "shared words": "overlap of their sentences' words",
    "later opening": "first word of the later sentence",
    "verbs between": "number of verbs between them",
    "path": "grammatical path between them",
    "path through": "grammatical path, with its top word,",
    "path length": "length of the grammatical path",
    "route": "existing chain of links",
    "route back": "existing chain of links back",
    "relation": "relation of the two values",
    "merged": "place where merging put it",
    "best in slot": "best score already in the slot",
    "own draft": "score of the record that it was merged into",
    "members": "number of values in the record",
    "weight of members": "total score of the record's values",
    "drafts of this type": "number of candidate records of this type",
    "possible parents": "number of records that could point to it",
    # Of the parse.
    "wider nodes": "score of the mentions that contain it",
    "narrower nodes": "score of the mentions inside it",
    "same words nodes": "score of the same words for other slots",
    "crossing nodes": "score of the mentions that overlap it",
    "node above": "chance that its governing word is a value",
    "nodes below": "score of the values that depend on it",
    "dependency": "grammatical role",
    "word and relation": "head word, with its role or preposition,",
    "steps up": "number of steps up the parse",
    "steps down": "number of steps down the parse",
    "node on the way": "best score of a value between them in the parse",
    "list path": "grammatical path between their lists",
    "2 to 1": "role of the second in the first's clause",
    "1 to 2": "role of the first in the second's clause",
    "both patterns": "pair of patterns with one trigger",
    "both words": "pair of head words",
    "link": "role or preposition",
    "word, 2: link": "head word, with the second's role or preposition,",
    "kind and link": "type, entity label and role",
    "ending and link": "ending, with its role or preposition,",
    # Of verifying.
    "record score": "score of the record's best value",
    "record weight": "total score of the record",
    "record rank": "number of stronger records of this type",
    "record members": "number of values in the record",
    "records of this type": "number of candidate records of this type",
    "stronger with this key": "number of stronger records with the same key",
    "best link in": "best link to the record",
    "best link out": "best link from the record",
    "best open value": "record's best text value",
    "key score": "score of the record's key",
    "own evidence": "evidence that no stronger record shares",
    "shared with stronger record": "evidence shared with a stronger record",
    "target score": "score of the linked record",
}
# Families of names, by how they begin.
_FAMILIES = {
    "lead ": "lead over the best rival {}",
    "rank ": "number of stronger rivals {}",
    "target's ": "linked record: {}",
    "inherited ": "by way of its links: {}",
    "points ": "the record linked by {}",
    "referent pattern ": "pattern {} on one of its mentions",
    "between ": "the word '{}' between them",
    "on the way ": "the word '{}' between them in the parse",
    "near ": "the word '{}' in its sentence",
    "own word ": "the word '{}' among its mentions",
    "drafts of ": "number of {} records",
    "suits ": "fit with the likeliest {}",
}
# The counts that `features.templates.rough` has put into ever wider bands.
_BANDED = re.compile(
    r"(length|mentions|extraction count|first sentence|sentence number|common sentences|distance"
    r"|members|of this type|possible parents|record rank|referent rank|with this key|targets"
    r"|value nodes|occurrences)$"
)


def in_words(reason: Reason) -> str:
    fact = _fact(reason.feature, reason.value) if reason.feature else "all training examples"
    if reason.counts:
        return f"{fact} ({reason.counts[0]} yes, {reason.counts[1]} no)"
    if reason.weight is None:
        return fact
    return f"{'for' if reason.weight > 0 else 'against'}: {fact} ({reason.weight:+.2f})"


def scorer_in_words(name: str, score: float) -> str:
    """One of the scores that a concept node carries."""
    figure = f"{score:.0f}" if name == "known" else f"{score:.3f}"
    return f"{_plain_name(f'{name} score')}: {figure}"


def _plain_name(name: str) -> str:
    if name in _NAMES:
        return _NAMES[name]
    for start, wording in _FAMILIES.items():
        if name.startswith(start):
            rest = name.removeprefix(start)
            return wording.format(_plain_name(rest) if wording.endswith(": {}") else rest)
    return name


def _fact(feature: str, value: bool | str | int | float | None) -> str:
    side = feature[:3] if feature[:3] in _SIDES else ""
    name = _plain_name(feature.removeprefix(side))
    if value is True:
        fact = name
    elif value is None or value is False or value == "":
        fact = f"{name} is absent"
    elif isinstance(value, float):
        fact = f"{name} is {value:.2f}"
    elif isinstance(value, int) and abs(value) >= 4 and _BANDED.search(feature):
        low, high = ceil(2 ** (abs(value) / 2)), ceil(2 ** ((abs(value) + 1) / 2)) - 1
        fact = f"{name} is {low} to {high}" if value > 0 else f"{name} is -{low} to -{high}"
    else:
        fact = f"{name} is {value}"
    return _SIDES.get(side, "") + fact
