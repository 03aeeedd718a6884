"""Classes from spacy-wordnet, for the pipelines that have it. The package is never imported."""

from collections.abc import Collection

from spacy.tokens import Doc, Token

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.patterns.language import DOMAIN, SYNSET
from spacy_wrapup.patterns.triples import MoreClasses
from spacy_wrapup.text.tokens import Tokens

FACTORIES = ("spacy_wordnet", "wordnet")


def wordnet_classes(doc: Doc, tokens: Tokens, wanted: Collection[str]) -> MoreClasses:
    """Those of the wanted classes that any sense of a word has: its domains, and synsets above."""
    if not (wanted and len(doc)):
        return lambda word: ()
    if not Token.has_extension("wordnet") or all(token._.wordnet is None for token in doc):
        raise WrapupError(
            f"The class {min(wanted)} comes from spacy-wordnet. "
            "Add spacy_wordnet to the pipeline before wrapup_patterns."
        )

    def classes(word: int) -> list[str]:
        entry = doc[tokens.doc_index[word]]._.wordnet
        paths = (path for synset in entry.synsets() for path in synset.hypernym_paths())
        found = {SYNSET + above.name() for path in paths for above in path}
        found.update(DOMAIN + domain for domain in entry.wordnet_domains())
        return sorted(found.intersection(wanted))

    return classes
