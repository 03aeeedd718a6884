"""Build the WordNet table that travels in the package.

    python scripts/build_wordnet.py [OUTPUT_FOLDER]

Reads whichever WordNet NLTK finds as `corpora/wordnet`; NLTK_DATA says where to look.
"""

import sys
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

import numpy as np
from nltk.corpus import wordnet

from spacy_wrapup.lang.en.wordnet import PARTS_OF_SPEECH, TABLE

# WordNet's files of nouns that name something that happens. What is communicated is as often a
# thing, such as information, as the act of saying it.
EVENTS = {"noun.act": 1.0, "noun.event": 1.0, "noun.process": 1.0, "noun.communication": 0.75}


def tag_counts() -> Counter:
    """How often each sense key was tagged. `Lemma.count` would search the file for each."""
    with wordnet.open("cntlist.rev") as lines:
        return Counter({key: int(count) for key, _, count in map(str.split, lines)})


def joined(names: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(names).encode(), dtype=np.uint8)


def ragged(name: str, rows: list[list[int]]) -> dict[str, np.ndarray]:
    return {
        name: np.array([item for row in rows for item in row], dtype=np.int32),
        f"{name}_starts": np.array([0, *accumulate(map(len, rows))], dtype=np.int32),
    }


def hierarchy(pos: str, tagged: Counter) -> dict[str, np.ndarray]:
    synsets = sorted(wordnet.all_synsets(pos), key=lambda synset: synset.name())
    number = {synset: index for index, synset in enumerate(synsets)}
    parents = [
        sorted(number[parent] for parent in synset.hypernyms() + synset.instance_hypernyms())
        for synset in synsets
    ]
    words = sorted(wordnet.all_lemma_names(pos))
    senses = [wordnet.lemmas(word, pos) for word in words]
    # "Earth" and "earth" are two lemmas of one sense.
    counts = [Counter({number[lemma.synset()]: 0 for lemma in lemmas}) for lemmas in senses]
    for word_counts, lemmas in zip(counts, senses, strict=True):
        for key, synset in {lemma.key(): lemma.synset() for lemma in lemmas}.items():
            word_counts[number[synset]] += tagged[key]

    # Each synset counts once more than it was tagged, so that none is infinitely informative.
    own = np.ones(len(synsets), dtype=np.int32)
    for word_counts in counts:
        own[list(word_counts)] += list(word_counts.values())
    below = own.copy()
    for synset, index in number.items():
        above = synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms())
        below[[number[ancestor] for ancestor in above if ancestor != synset]] += own[index]

    return {
        "names": joined([synset.name() for synset in synsets]),
        "words": joined(words),
        **ragged("parents", parents),
        **ragged("senses", [list(word_counts) for word_counts in counts]),
        "sense_counts": np.array([n for c in counts for n in c.values()], dtype=np.int32),
        "counts": below,
        "total": own.sum(),
    }


def derivations() -> dict[str, np.ndarray]:
    """The verbs that nouns come from, by synset and by word, numbered as in `hierarchy`."""
    nouns, verbs = (sorted(wordnet.all_synsets(pos), key=lambda s: s.name()) for pos in "nv")
    synset_number = {synset: index for index, synset in enumerate(verbs)}
    word_number = {word: index for index, word in enumerate(sorted(wordnet.all_lemma_names("v")))}
    by_synset, by_word = defaultdict(set), defaultdict(set)
    for verb in (lemma for synset in verbs for lemma in synset.lemmas()):
        for noun in verb.derivationally_related_forms():
            if noun.synset().pos() == "n":
                by_synset[noun.synset()].add(synset_number[verb.synset()])
                by_word[noun.name().lower()].add(word_number[verb.name().lower()])
    return {
        **ragged("origins", [sorted(by_synset[synset]) for synset in nouns]),
        **ragged("verbs", [sorted(by_word[word]) for word in sorted(wordnet.all_lemma_names("n"))]),
        "events": np.array([EVENTS.get(synset.lexname(), 0) for synset in nouns], np.float16),
    }


def main(folder: Path) -> None:
    tagged = tag_counts()
    arrays = {
        f"{pos}_{name}": array
        for pos in PARTS_OF_SPEECH
        for name, array in hierarchy(pos, tagged).items()
    }
    np.savez_compressed(folder / TABLE.name, **arrays, **derivations())
    (folder / "wordnet-LICENSE.txt").write_text(wordnet.license(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else TABLE.parent)
