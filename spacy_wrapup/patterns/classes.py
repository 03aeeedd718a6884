"""Semantic classes: which arguments are a COMPANY, and where that lies in WordNet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from spacy_wrapup import lang
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.patterns.language import SYNSET, is_class, needs_spacy_wordnet

_FIELDS = ("entities", "synsets", "words")
_EXAMPLE = "A class looks like `VEHICLE: {synsets: [vehicle.n.01], words: [humvee]}`."

Definitions = Mapping[str, Mapping[str, Sequence[str]]]


class Classes:
    def __init__(self, definitions: Definitions, language: str | None = None) -> None:
        self.definitions, self.language = definitions, language
        self._holders: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, definition in definitions.items():
            for field, members in definition.items():
                for member in members:
                    self._holders[field, member.lower() if field == "words" else member] += [name]

    def of_entity(self, label: str) -> list[str]:
        """The classes of a name. Its entity label is always one, and the last."""
        return [*self._holders.get(("entities", label), []), label.upper()]

    def of_word(self, word: str) -> list[str]:
        return self._holders.get(("words", word), [])

    def of_noun(self, lemma: str) -> list[str]:
        above = lang.grammar(self.language).hypernyms(lemma, "n")
        return [name for synset in above for name in self._holders.get(("synsets", synset), [])]

    def entities(self, name: str) -> Sequence[str]:
        return self.definitions.get(name, {}).get("entities", ())

    def synsets(self, name: str) -> Sequence[str]:
        if name.startswith(SYNSET):
            return [name.removeprefix(SYNSET)]
        return self.definitions.get(name, {}).get("synsets", ())


def read_classes(*paths: Path, language: str | None = None) -> Classes:
    """The default classes, and those of the user's files. A later one replaces its namesake."""
    definitions: dict[str, Any] = {}
    for path in (lang.classes_file(language), *paths):
        try:
            data = yaml.load(decode(path.read_bytes(), path), Loader=yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise WrapupError(f"{path}: this is not valid YAML. {_EXAMPLE}\n{error}") from None
        if not isinstance(data, dict):
            raise WrapupError(f"{path}: it holds no classes. {_EXAMPLE}")
        for name, definition in data.items():
            definitions[name] = _checked(name, definition, f"{path}, {name}", language)
    return Classes(definitions, language)


def _checked(name: str, definition: Any, place: str, language: str | None) -> dict[str, list[str]]:
    if not is_class(name) or needs_spacy_wordnet(name):
        raise WrapupError(f"{place}: write the name of a class as one word in capitals.")
    if not (isinstance(definition, dict) and definition and set(definition) <= set(_FIELDS)):
        raise WrapupError(f"{place}: a class has only {', '.join(_FIELDS)}. {_EXAMPLE}")
    lists = {field: [held] if isinstance(held, str) else held for field, held in definition.items()}
    for field, members in lists.items():
        if not (isinstance(members, list) and all(isinstance(member, str) for member in members)):
            raise WrapupError(f"{place}: `{field}` must be a list of names. {_EXAMPLE}")
    for synset in lists.get("synsets", ()):
        if not lang.grammar(language).HAS_WORDNET:
            raise WrapupError(f"{place}: this language has no WordNet. Give `words` for `synsets`.")
        nouns = lang.grammar(language).hierarchy("n")
        if nouns.synset(synset) is None:
            senses = [nouns.names[sense] for sense in nouns.senses(synset.split(".")[0])]
            advice = f"That word's senses are {', '.join(senses)}." if senses else _EXAMPLE
            raise WrapupError(f"{place}: WordNet 3.0 has no noun synset {synset!r}. {advice}")
    return lists
