"""Arguments that verbs share through coordination, relative clauses and control."""

from collections import Counter

from spacy_wrapup.lang.en import verbs
from spacy_wrapup.lang.en.phrases import RELATIVE_PRONOUNS, prepositional_objects
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens

# A list of nouns serves further verbs until it has filled this many places; then only its first.
MOST_SHARED = 2000


class Sharing:
    """Fills the places that a verb leaves empty from the words that it depends on."""

    def __init__(self, tokens: Tokens, found: dict[int, Frame]) -> None:
        self.tokens = tokens
        self.frames = found
        self.lent: Counter[int] = Counter()

    def lend(self, nouns: list[int]) -> list[int]:
        if len(nouns) < 2:
            return nouns
        self.lent[nouns[0]] += len(nouns)
        return nouns if self.lent[nouns[0]] <= MOST_SHARED else nouns[:1]

    def from_above(self, frame: Frame) -> None:
        tokens, verb = self.tokens, frame.verb
        dep, head = tokens.deps[verb], tokens.heads[verb]
        is_participle = tokens.tags[verb] == "VBN" and not frame.has_auxiliary
        if dep == "conj" and head in self.frames:
            self._coordinated(frame, self.frames[head])
        elif dep == "relcl" and frame.subjects:
            self._relative(frame, head)
        elif frame.subjects or head == verb:
            pass
        elif dep in ("acl", "relcl") and frame.infinitive:
            self._infinitive_after_noun(frame, head)
        elif dep in ("acl", "relcl"):
            frame.subjects = [head]
            frame.passive |= tokens.tags[verb] in ("VBN", "VBD") and not (
                frame.has_auxiliary or frame.objects
            )
        elif dep in ("xcomp", "advcl", "ccomp", "pcomp", "oprd", "acomp", "conj", "dobj"):
            frame.passive |= is_participle and not frame.objects
            self._controlled(frame, dep, head)
        if frame.passive:
            self._find_agents(frame)

    def _find_agents(self, frame: Frame) -> None:
        tokens, pairs = self.tokens, frame.prepositions
        # In "was awarded a prize by Ann" the parser often gives "by" to the prize.
        for word in tokens.children[frame.objects[0]] if frame.objects else ():
            pairs = pairs + prepositional_objects(tokens, word)
        frame.agents = [noun for name, noun in pairs if self._acts(name, noun)]
        frame.prepositions = [pair for pair in frame.prepositions if not self._acts(*pair)]

    def _acts(self, preposition: str, noun: int) -> bool:
        types = ("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY")
        return preposition == "by" and self.tokens.ent_types[noun] not in types

    def _coordinated(self, frame: Frame, first: Frame) -> None:
        tokens, verb = self.tokens, frame.verb
        if frame.subjects:
            if tokens.lower[frame.subjects[0]] in ("who", "which"):
                frame.subjects = self.lend(first.subjects)
            return
        # "ordered Ann to pay and banned Tom": a verb with a tense goes with the one that has one.
        while first.governor and tokens.tags[verb] in ("VBD", "VBZ") and first.infinitive:
            first = first.governor
        frame.subjects, frame.governor = self.lend(first.subjects), first.governor
        before = reversed(range(max(first.verb, verb - 5), verb))
        joiner = next((tokens.lower[word] for word in before if tokens.deps[word] == "cc"), "")
        frame.negated |= joiner == "nor"
        if frame.has_auxiliary:
            return
        tag = tokens.tags[verb]
        frame.infinitive = first.infinitive
        if first.passive and tag in ("VBN", "VBD") and frame.predicate not in verbs.INTRANSITIVE:
            frame.passive |= not frame.objects
        if first.negated and joiner != "but":
            frame.negated |= joiner == "or" or tag in ("VB", "VBN", "VBG")

    def _relative(self, frame: Frame, noun: int) -> None:
        tokens = self.tokens
        has_pronoun = False
        for nouns in (frame.subjects, frame.objects):
            if nouns and nouns[0] < frame.verb and tokens.lower[nouns[0]] in RELATIVE_PRONOUNS:
                nouns[0], has_pronoun = noun, True
        for n, (name, word) in enumerate(frame.prepositions):
            if tokens.lower[word] in RELATIVE_PRONOUNS:
                frame.prepositions[n], has_pronoun = (name, noun), True
        if not (has_pronoun or frame.objects or frame.passive) and self._lacks_object(frame):
            frame.objects = [noun]

    def _lacks_object(self, frame: Frame) -> bool:
        """Whether "the mill Ann bought" leaves a gap, which "the day Ann left" does not."""
        tokens = self.tokens
        return not (
            frame.predicate in verbs.INTRANSITIVE
            or tokens.lemmas[tokens.heads[frame.verb]] in verbs.CIRCUMSTANCES
            or any(tokens.tags[c] == "WP$" for c in tokens.children[frame.subjects[0]])
            or any(
                tokens.tags[child] == "WRB"
                or tokens.deps[child] in ("xcomp", "ccomp", "acomp")
                or (tokens.deps[child] == "prep" and not tokens.children[child])
                for child in tokens.children[frame.verb]
            )
        )

    def _infinitive_after_noun(self, frame: Frame, noun: int) -> None:
        """As in "Ann's plan to buy", "signed a deal to buy"."""
        tokens = self.tokens
        above = self.frames.get(tokens.heads[noun])
        owners = [c for c in tokens.children[noun] if tokens.deps[c] == "poss"]
        if owners and tokens.pos[owners[0]] != "PRON":
            frame.subjects = owners
        elif above and tokens.deps[noun] in ("dobj", "attr"):
            frame.subjects = self.lend(above.subjects)

    def _controlled(self, frame: Frame, dep: str, head: int) -> None:
        tokens = self.tokens
        preposition = tokens.lower[head] if dep == "pcomp" else ""
        # Up through "of" in "accused of stealing" and "able" in "is able to buy".
        for _ in range(2):
            if head not in self.frames and tokens.deps[head] in ("prep", "acomp", "agent", "dobj"):
                head = tokens.heads[head]
        above = self.frames.get(head)
        if above is None or (dep == "ccomp" and not frame.infinitive):
            return
        takes_object = above.predicate in verbs.OBJECT_CONTROL
        is_complement = dep == "xcomp" or (frame.infinitive and takes_object)
        if preposition:
            by_object = preposition in ("of", "for", "from", "into", "with")
            frame.negated |= preposition == "without"
        else:
            by_object = takes_object and is_complement
        controllers = above.objects or above.recipients if by_object else []
        frame.subjects = self.lend(controllers or above.subjects)
        if is_complement:
            frame.governor = above
            self._pass_gap_down(frame, above)

    def _pass_gap_down(self, frame: Frame, above: Frame) -> None:
        """The mill is what is bought in "the mill that Ann agreed to buy"."""
        tokens = self.tokens
        noun = tokens.heads[above.verb]
        if tokens.deps[above.verb] != "relcl" or noun in above.subjects[:1] or frame.passive:
            return
        has_pronoun = bool(frame.objects) and frame.objects[0] < above.verb
        if has_pronoun or (not frame.objects and self._could_take_object(frame)):
            frame.objects = [noun]

    def _could_take_object(self, frame: Frame) -> bool:
        return not frame.passive and frame.predicate not in verbs.INTRANSITIVE

    def with_earlier_verb(self, frame: Frame) -> None:
        """As in "designs and builds ships", "was designed and built by Ann"."""
        first = self.frames.get(self.tokens.heads[frame.verb])
        if first is None:
            return
        between = self.tokens.pos[first.verb + 1 : min(frame.verb, first.verb + 6)]
        if between[:1] == ["ADV"] or not all(
            pos in ("CCONJ", "PUNCT", "ADV", "AUX", "PART") for pos in between
        ):
            return
        if first.passive and frame.passive:
            first.agents = first.agents or self.lend(frame.agents)
            frame.agents = frame.agents or self.lend(first.agents)
        elif self._could_take_object(first) and self._could_take_object(frame):
            first.objects = first.objects or self.lend(frame.objects)
            frame.objects = frame.objects or self.lend(first.objects)
