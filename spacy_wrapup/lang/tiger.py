"""A parse in the labels of the TIGER treebank, rewritten as one in Universal Dependencies.

In TIGER, prepositions, auxiliaries and conjunctions are heads. Here they become dependents.
"""

from collections import defaultdict
from typing import TYPE_CHECKING

from spacy_wrapup.lang.profile import meanings

if TYPE_CHECKING:
    from spacy_wrapup.text.tokens import Tokens

_LABELS = meanings(
    nsubj="sb", obj="oa oa2", iobj="da", obl="op og cvc ams", nmod="ag mnr pg", acl="rc",
    conj="cj", cc="cd ju", mark="cp pm", case="cm ac", flat="pnc", compound="nmc", appos="app",
    parataxis="par rs", expl="ep ph", ccomp="re", xcomp="pd", advmod="ng", fixed="adc avc uc",
) | {"sbp": "obl:agent", "svp": "compound:prt"}  # fmt: skip
_IN_NOUN_PHRASE = {"DET": "det", "PRON": "det", "NUM": "nummod", "NOUN": "flat", "PROPN": "flat"}
# Which of a preposition's words is its noun, the likeliest first.
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_PASSIVE = "werden"


class _Tree:
    def __init__(self, tokens: "Tokens") -> None:
        self.heads, self.deps = tokens.heads, tokens.deps
        self.children: dict[int, list[int]] = defaultdict(list)
        for word, head in enumerate(self.heads):
            if head != word:
                self.children[head].append(word)

    def under(self, head: int, *labels: str) -> list[int]:
        return sorted(word for word in self.children[head] if self.deps[word] in labels)

    def swap(self, head: int, child: int, label: str) -> None:
        """The child takes its head's place and dependents, and the head hangs on it."""
        above = self.heads[head]
        if above != head:
            self.children[above].remove(head)
            self.children[above].append(child)
        moved = [word for word in self.children.pop(head) if word != child] + [head]
        self.heads[child], self.deps[child] = child if above == head else above, self.deps[head]
        self.deps[head] = label
        self.children[child] += moved
        for word in moved:
            self.heads[word] = child


def to_universal(tokens: "Tokens") -> None:
    tree, pos, tags, deps = _Tree(tokens), tokens.pos, tokens.tags, tokens.deps
    for word, tag in enumerate(tags):
        # The tagger knows a verb better than the morphologizer does.
        pos[word] = "VERB" if tag.startswith("VV") else pos[word]
        if deps[word] == "cd" and (joined := tree.under(word, "cj")):
            tree.swap(word, joined[0], "cd")
            deps[joined[0]] = "cj"
    for word, tag in enumerate(tags):
        if tag.startswith(("APPR", "APPO")) and (own := tree.under(word, "nk")):
            nouns = (child for wanted in _NOMINAL for child in own if pos[child] == wanted)
            tree.swap(word, next(nouns, own[-1]), "case")
    for word in range(len(tokens)):
        # "ist zerstört worden" takes two steps.
        while tags[word].startswith(("VA", "VM")) and (verb := _helped(tokens, tree, word)) >= 0:
            is_state = deps[verb] == "pd"
            is_passive = is_state or (tokens.lemmas[word] == _PASSIVE and tags[verb].endswith("PP"))
            tree.swap(word, verb, "aux:pass" if is_passive else "aux")
            word = verb
    for word, dep in enumerate(deps):
        if dep == "svp":
            verb = tokens.heads[word]
            tokens.lemmas[verb] = tokens.lower[word] + tokens.lemmas[verb]
    deps[:] = [_label(tokens, tree, word) for word in range(len(tokens))]


def _helped(tokens: "Tokens", tree: _Tree, auxiliary: int) -> int:
    """The verb that it helps, or -1."""
    for word in tree.under(auxiliary, "oc", "pd"):
        is_own_clause = tokens.tags[word].endswith("FIN") and tree.under(word, "sb", "cp")
        if tokens.tags[word].startswith("V") and not is_own_clause:
            return word
    return -1


def _label(tokens: "Tokens", tree: _Tree, word: int) -> str:
    dep, head, pos = tokens.deps[word], tokens.heads[word], tokens.pos[word]
    is_verb, is_in_noun = pos in ("VERB", "AUX"), tokens.pos[head] in _NOMINAL
    match dep:
        case "nk" if pos in ("NOUN", "PROPN") and word > head and tokens.pos[head] == "NOUN":
            return "appos"
        case "nk":
            return _IN_NOUN_PHRASE.get(pos, "amod")
        case "ag" if word < head:
            return "nmod:poss"
        case "sb" if is_verb:
            return "csubj"
        case "oc" | "re" if is_in_noun:
            return "acl"
        case "oc":
            return "ccomp" if tree.under(word, "sb", "cp", "ep") else "xcomp"
        case "mo" if is_verb:
            return "advcl"
        case "mo" if pos in _NOMINAL or tree.under(word, "case"):
            return "nmod" if is_in_noun else "obl"
        case "mo":
            return "advmod"
    return _LABELS.get(dep, dep)
