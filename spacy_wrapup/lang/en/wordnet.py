"""WordNet's noun and verb hierarchies, from a table that `scripts/build_wordnet.py` makes."""

from bisect import bisect_left
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csc_array

TABLE = Path(__file__).parent / "data" / "wordnet.npz"
PARTS_OF_SPEECH = ("n", "v")


class Hierarchy:
    """The synsets of one part of speech. A synset is known by its place in `names`."""

    def __init__(self, pos: str) -> None:
        with np.load(TABLE) as table:
            # Both are sorted, which spares building two large dicts.
            self.names: list[str] = table[f"{pos}_names"].tobytes().decode().split("\n")
            self._words: list[str] = table[f"{pos}_words"].tobytes().decode().split("\n")
            self._parents = table[f"{pos}_parents"]
            self._parents_starts = table[f"{pos}_parents_starts"]
            self._senses = table[f"{pos}_senses"]
            self._senses_starts = table[f"{pos}_senses_starts"]
            self._sense_counts = table[f"{pos}_sense_counts"]
            # Occurrences of each synset and of all below it, out of `total`.
            self.counts: np.ndarray = table[f"{pos}_counts"]
            self.total = int(table[f"{pos}_total"])

    @cached_property
    def information(self) -> np.ndarray:
        """Each synset's information content, -log Pr(c)."""
        return -np.log(self.counts / self.total)

    def synset(self, name: str) -> int | None:
        """The synset with a name such as "company.n.01"."""
        return _position(self.names, name)

    def senses(self, lemma: str) -> dict[int, int]:
        """The lemma's synsets, commonest first, each with how often the lemma was tagged so."""
        word = _position(self._words, lemma.lower().replace(" ", "_"))
        if word is None:
            return {}
        row = slice(*self._senses_starts[word : word + 2])
        return dict(zip(self._senses[row].tolist(), self._sense_counts[row].tolist(), strict=True))

    def parents(self, synset: int) -> list[int]:
        return self._parents[slice(*self._parents_starts[synset : synset + 2])].tolist()

    def ancestors(self, synset: int) -> list[int]:
        """The synset itself and all above it, nearest first."""
        found = [synset]
        for below in found:
            found.extend(parent for parent in self.parents(below) if parent not in found)
        return found

    def eventhood(self, synset: int) -> float:
        """Of a noun synset: how surely it is something that happens, from 0 to 1."""
        return float(_array("events")[synset])

    def origins(self, synset: int) -> list[int]:
        """The verb synsets that a noun synset is derived from."""
        return _row("origins", synset)

    def verbs(self, noun: str) -> list[str]:
        """The verbs that a noun is derived from: "acquire" for "acquisition"."""
        word = _position(self._words, noun.replace(" ", "_"))
        found = () if word is None else _row("verbs", word)
        return [hierarchy("v")._words[verb].replace("_", " ") for verb in found]

    def below(self, synsets: np.ndarray) -> "csc_array":
        """These synsets by all: true where the first is the second, or lies under it."""
        from scipy.sparse import csr_array, eye_array

        size = len(self.names)
        links = np.ones(len(self._parents), bool), self._parents, self._parents_starts
        upwards = csr_array(links, shape=(size, size))
        found = level = eye_array(size, dtype=bool, format="csr")[synsets]
        while level.nnz:
            level = level @ upwards
            found = found + level
        return found.tocsc()


@cache
def hierarchy(pos: str) -> Hierarchy:
    return Hierarchy(pos)


@lru_cache(maxsize=100_000)
def hypernyms(lemma: str, pos: str) -> tuple[str, ...]:
    """Names of the lemma's first sense and its ancestors, nearest first. `pos` is "n" or "v"."""
    table = hierarchy(pos)
    first = next(iter(table.senses(lemma)), None)
    return () if first is None else tuple(table.names[above] for above in table.ancestors(first))


@lru_cache(maxsize=100_000)
def may_be(noun: str, *classes: str) -> bool:
    """Whether any sense of the noun is one of these classes, or lies under one."""
    table = hierarchy("n")
    return any(table.names[c] in classes for s in table.senses(noun) for c in table.ancestors(s))


@lru_cache(maxsize=100_000)
def verb_stem(lemma: str, form: str) -> str | None:
    """The verb that the dictionary has: a lemmatiser makes "cordone" and "instal" of past forms."""
    stems = (lemma, form[:-1], form[:-2]) if form.endswith("ed") else (lemma,)
    stems = stems[::-1] if form.endswith("lled") else stems
    return next((stem for stem in stems if hypernyms(stem, "v")), None)


@cache
def _array(name: str) -> np.ndarray:
    with np.load(TABLE) as table:
        return table[name]


def _row(name: str, number: int) -> list[int]:
    return _array(name)[slice(*_array(f"{name}_starts")[number : number + 2])].tolist()


def _position(names: list[str], name: str) -> int | None:
    index = bisect_left(names, name)
    return index if index < len(names) and names[index] == name else None
