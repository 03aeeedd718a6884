"""Build case.json.gz, the table behind case restoration, and words.txt.gz, the ordinary words.

    pip install spacy-lookups-data==1.0.5
    python scripts/build_case_table.py wordnet.zip

spacy-lookups-data says how often each spelling occurs. WordNet 3.0 (NLTK's wordnet.zip) says which
words are ordinary English, and lists names made of ordinary words, such as "White House".
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from importlib.resources import files
from zipfile import ZipFile

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_wrapup.lang.en.spelling import Kind, guess_spelling
from spacy_wrapup.lang.en.vocabulary import WORDS

OUTPUT = WORDS.with_name("case.json.gz")
# Natural logarithms: of a spelling's probability, and of the odds of a capital against none.
UNSEEN, RARE, FREQUENT = -20.0, -16.5, -13.0
NAME_ODDS, JOINING_ODDS, NOT_IN_DICTIONARY_BONUS = 0.3, -2.1, 1.0
ENDINGS = [
    *[("s", ""), ("es", ""), ("ies", "y")],
    *[("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")],
]


def lookups(name: str) -> dict:
    data = files("spacy_lookups_data").joinpath(f"data/en_{name}.json.gz").read_bytes()
    return json.loads(gzip.decompress(data))


class Dictionary:
    """What WordNet says of each spelling."""

    def __init__(self, path: str) -> None:
        self.parts: dict[str, set[str]] = defaultdict(set)
        self.uses: Counter[tuple[str, str]] = Counter()
        self.lemmas = lookups("lemma_lookup")
        with ZipFile(path) as archive:
            for part in ("noun", "verb", "adj", "adv"):
                for line in archive.read(f"wordnet/data.{part}").decode().splitlines():
                    if not line.startswith(" "):
                        fields = line.split()
                        for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                            self.parts[word.partition("(")[0]].add(part)
            for line in archive.read("wordnet/index.sense").decode().splitlines():
                key, _, _, count = line.split()
                lemma, _, sense = key.partition("%")
                self.uses[lemma, "verb" if sense[0] == "2" else "other"] += int(count)

    def stems(self, word: str) -> set[str]:
        stems = {word.removesuffix(a) + b for a, b in ENDINGS if word.endswith(a) and len(word) > 3}
        return {stem for stem in {word, self.lemmas.get(word), *stems} if stem in self.parts}

    def is_verbal(self, word: str) -> bool:
        return any(
            "verb" in self.parts[stem]
            and (
                self.uses[stem, "verb"] > self.uses[stem, "other"]
                or self.parts[stem] == {"verb"}
                or (stem != word and word.endswith("ed"))
            )
            for stem in self.stems(word)
        )


def classify(word: str, spellings: dict[str, float], dictionary: Dictionary) -> tuple[Kind, str]:
    """The word's kind, and its usual spelling."""
    small = spellings.get(word, UNSEEN)
    capital = max(spellings.keys() - {word}, key=spellings.__getitem__, default=word.capitalize())
    odds = spellings.get(capital, UNSEEN) - small
    ordinary, proper = dictionary.stems(word), dictionary.stems(capital)
    if word in STOP_WORDS:
        return Kind.PLAIN, word
    if not ordinary:
        # Frequent words that the dictionary lacks are pronouns, interjections and new coinages.
        odds += NOT_IN_DICTIONARY_BONUS if proper or small < FREQUENT else 0
    elif not proper and not (capital.isupper() and odds > 1):
        # Capitals that only come from opening a sentence or a title.
        if "adv" in dictionary.parts.get(word, ()) or dictionary.is_verbal(word):
            return (Kind.JOINING if odds > 1.5 else Kind.PLAIN), word
        # Rare words are mostly seen in titles.
        odds = odds if odds > 2 else min(odds, 0) - (small < -15.5)
    if odds > NAME_ODDS:
        is_adjective = any("adj" in dictionary.parts[stem] for stem in proper)
        return (Kind.CAPITAL if is_adjective else Kind.NAME), capital
    if odds > JOINING_ODDS:
        return Kind.JOINING, word
    return (Kind.CONTENT if ordinary and not dictionary.is_verbal(word) else Kind.PLAIN), word


def main(wordnet: str) -> None:
    dictionary = Dictionary(wordnet)
    spellings: dict[str, dict[str, float]] = defaultdict(dict)
    for spelling, probability in lookups("lexeme_prob").items():
        if re.fullmatch("[A-Za-z]{2,}", spelling):
            spellings[spelling.lower()][spelling] = probability
    table, usual = defaultdict(list), {}
    for word, seen in sorted(spellings.items()):
        if max(seen.values()) > RARE or (word in seen and dictionary.stems(word)):
            kind, spelling = usual[word] = classify(word, seen, dictionary)
            is_rare = max(seen.values()) < RARE
            kind = Kind.PLAIN if is_rare and spelling == word else kind
            if (kind, spelling) != guess_spelling(word):
                table[kind.name.lower()].append(spelling)
    small = {word for word, (_, spelling) in usual.items() if spelling == word}
    for entry in sorted(dictionary.parts):
        words = entry.split("_")
        if not all(word.isalpha() for word in words):
            continue
        if len(words) == 1 and entry.istitle() and entry.lower() not in usual:
            if "adj" in dictionary.parts[entry]:
                table["capital"].append(entry)
        elif (
            1 < len(words) <= 4
            and entry.lower() not in dictionary.parts
            and words[0].istitle()
            and words[-1].istitle()
            and not {words[0].lower(), words[-1].lower()} & STOP_WORDS
            and any(word.istitle() and word.lower() in small for word in words)
        ):
            table["phrases"].append(" ".join(words))
    OUTPUT.write_bytes(gzip.compress(json.dumps(table, sort_keys=True).encode(), mtime=0))
    # The table itself will not do: it has misspellings, and common words of other languages.
    ordinary = [w for w, seen in spellings.items() if w in seen and dictionary.stems(w)]
    listed = sorted({*ordinary, *filter(str.isalpha, STOP_WORDS)})
    WORDS.write_bytes(gzip.compress("\n".join(listed).encode(), mtime=0))
    print({kind: len(words) for kind, words in table.items()})


if __name__ == "__main__":
    main(sys.argv[1])
