"""Rankers and bindings, on corpora small enough to work out by hand."""

from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest
from spacy.vocab import Vocab

from spacy_wrapup.components.pattern_functions import make_word_vectors
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.patterns.asking import interview
from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.corpus import Analysis, Corpus, Sentence
from spacy_wrapup.patterns.events import propose
from spacy_wrapup.patterns.language import parse_pattern
from spacy_wrapup.patterns.pattern_file import parse_entries
from spacy_wrapup.patterns.similarity import Lexicon
from spacy_wrapup.patterns.space import PatternSpace
from spacy_wrapup.patterns.triples import Fillers
from spacy_wrapup.training.bootstrap import load_learner

LEXICON = Lexicon(read_classes(), Vocab())


def sentence(clause):
    """From "COMPANY:acme+buy+COMPANY:beta and other words"."""
    written, *words = clause.split(" ")
    places = [place.partition(":") for place in [*written.split("+"), ""][:3]]
    (subject, _, first), (verb, _, _), (object_, _, second) = places
    nominal = verb.endswith(".n")
    places = (*dict.fromkeys((subject, "*")),), (verb, "*")[: 2 - nominal], (object_, "*")
    fillers = Fillers(*places, False, (first, second), nominal)
    return Sentence(0, 0, [verb, *words], [fillers])


def corpus_of(*documents):
    return Corpus([Analysis("", list(map(sentence, clauses))) for clauses in documents])


def learn(config, corpus, seeds, **settings):
    learned = load_learner(config, **settings)(corpus, parse_entries(seeds, "seeds"), LEXICON)
    return {str(entry.pattern): entry for entry in learned.entries if entry.iteration}


def table_similarity(table):
    """A word similarity that is read from a table."""

    def similarity(vocabulary, pos, lexicon):
        return lambda a: np.array([table.get((a, b), table.get((b, a), 0.0)) for b in vocabulary])

    return similarity


FIGURE_1 = table_similarity(
    {
        ("chairman", "ceo"): 0.95,
        ("resign", "quit"): 0.9,
        ("resign", "comment"): 0.1,
        ("quit", "comment"): 0.1,
    }
)
A, B, C = map(parse_pattern, ("chairman+resign", "ceo+quit", "chairman+comment"))


def test_figure_1_of_the_paper():
    space = PatternSpace([A, B, C], FIGURE_1, LEXICON)
    assert space.similarity_to(A) == pytest.approx([1, 0.925, 0.55])
    assert space.similarity_to(B) == pytest.approx([0.925, 1, 0.525])


def test_the_centroid_and_the_zeros_between_roles():
    swapped = parse_pattern("resign+chairman+ceo")
    # The centroid of A and C is 1 for chairman, and a half for each verb.
    expected = (0.95 + 0.9 / 2 + 0.1 / 2) / (sqrt(2) * sqrt(1.5))
    assert PatternSpace([B, swapped], FIGURE_1, LEXICON).similarity_to(A, C) == pytest.approx(
        [expected, 0]
    )


def test_a_class_stands_where_its_synset_does():
    similarity = load_learner("semantic").ranker.similarity
    row = similarity(["company", "firm", "banana"], "n", LEXICON)("COMPANY")
    assert row[0] == 1 and row[1] > 2 * row[2]


def test_word_vectors_as_the_similarity(md):
    row = make_word_vectors()(["purchase", "sleep"], "v", Lexicon(read_classes(), md.vocab))("buy")
    assert row == pytest.approx(
        [md.vocab["buy"].similarity(md.vocab[w]) for w in ("purchase", "sleep")], abs=1e-5
    )
    with pytest.raises(WrapupError, match="has none"):
        make_word_vectors()(["purchase"], "v", LEXICON)


@pytest.mark.parametrize(
    ("closeness", "first_turn"),
    [([0.9, 0.89, 0.88, 0.87, 0.86, 0.85], 4), ([0.9, 0.85, 0.7, 0.6, 0.5, 0.4], 2)],
)
def test_the_four_best_within_95_percent_are_accepted(closeness, first_turn):
    verbs = [f"v{number}" for number in range(6)]
    similarity = table_similarity({("go", v): x for v, x in zip(verbs, closeness, strict=True)})
    learner = load_learner("semantic", iterations=1)
    learner = replace(learner, ranker=replace(learner.ranker, similarity=similarity))
    corpus = corpus_of(*([f"ceo+{verb}"] for verb in verbs * 2))
    learned = learner(corpus, parse_entries("ceo+go", "seeds"), LEXICON).entries[1:]
    assert [(e.pattern.verb, e.score) for e in learned] == [
        (verb, pytest.approx((1 + x) / 2))
        for verb, x in zip(verbs, closeness[:first_turn], strict=False)
    ]


def test_alpha_and_beta():
    once, twice, three_times, four_times = (
        f"ceo+{v}" for v in ("quit", "retire", "leave", "depart")
    )
    corpus = corpus_of([once], *[[twice]] * 2, *[[three_times]] * 3, *[[four_times]] * 4)
    assert learn("semantic", corpus, "ceo+resign").keys() == {twice, three_times}


def test_the_document_ranker_follows_yangarbers_formulas():
    corpus = corpus_of(
        *[["a+seed", "a+near"]] * 2, *[["a+near", "a+far"]] * 3, *[["a+other"]] * 2, *[[]] * 13
    )
    learned = learn("documents", corpus, "a+seed")
    # "near" is in both relevant documents of its five, which gives the others a relevance of 0.4.
    assert {name: (entry.iteration, entry.score) for name, entry in learned.items()} == {
        "a+near": (1, pytest.approx(0.4 * log(2), abs=1e-3)),
        "a+far": (2, pytest.approx(0.4 * log(1.2), abs=1e-3)),
    }


def newswire(deals, others):
    """Half of the deals have the seed. "Get" is near it, but is used for other things."""
    random = np.random.default_rng(0)

    def words(vocabulary):
        return " ".join(random.choice(vocabulary.split(), 5))

    def deal(verb):
        about = "merger stake bid offer term share holder board tender unit"
        return [f"COMPANY+{v} {words(about)}" for v in (verb, "say")]

    def other(number):
        about = ("rain crop wheat harvest farm soil frost", "rate bond bank yield debt loan note")
        verbs = ("get+rating", "grow+corn", "sell+bond")
        return [f"COMPANY+{v} {words(about[number % 2])}" for v in (verbs[number % 3], "say")]

    wordings = ["buy+COMPANY"] * 2 + ["purchase+COMPANY", "sign+letter"]
    return corpus_of(*(deal(wordings[n % 4]) for n in range(deals)), *map(other, range(others)))


@pytest.mark.parametrize(("deals", "others"), [(24, 776), (60, 240), (180, 120)])
def test_the_default_ranker_learns_the_event_and_not_its_topic(deals, others):
    corpus = newswire(deals, others)
    learned = load_learner()(corpus, parse_entries("COMPANY+buy+*", "seeds"), LEXICON)
    assert {entry.pattern.verb for entry in learned.entries} == {"buy", "purchase"}
    relevance = learned.topic.relevance
    # Every fourth deal has neither verb.
    assert all(relevance[n] >= 0.5 for n in range(deals) if n % 4 != 3)
    assert relevance[deals:].max() < min(0.5, relevance[:deals].min())


def test_a_known_share_sets_how_many_documents_pass():
    learner = load_learner(share=0.2)
    topic = learner(newswire(60, 240), parse_entries("COMPANY+buy+*", "seeds"), LEXICON).topic
    assert (topic.relevance >= 0.5).tolist() == [True] * 60 + [False] * 240


def twice(*clauses):
    return corpus_of(*([clause] for clause in clauses * 2), *[[]] * 20)


def test_a_verb_gives_its_event_nouns_and_not_its_doers_or_products():
    nouns = ("construction", "builder", "building", "assistance")
    corpus = twice("firm+construct+dam", *(f"*+{noun}.n+dam" for noun in nouns))
    assert learn("default", corpus, "*+construct+*\n*+build+*").keys() == {"*+construction.n+*"}


@pytest.mark.parametrize(
    ("seed", "clause", "expected"),
    [
        (
            "COMPANY+acquire+COMPANY subject=a.by object=a.of",
            "*+acquisition.n+COMPANY",
            {"*+acquisition.n+COMPANY": {"subject": "a.by", "object": "a.of"}},
        ),
        ("*+sue+* object=a.of", "*+lawsuit.n+firm", {"*+lawsuit.n+*": {"object": "a.of"}}),
        (
            "PERSON+resign subject=a.who",
            "*+resignation.n+PERSON",
            {"*+resignation.n+PERSON": {"object": "a.who"}},
        ),
        ("profit+rise+*", "*+rise.n+temperature", {}),
    ],
)
def test_a_noun_has_its_verbs_arguments_and_slots(seed, clause, expected):
    assert {p: e.slots for p, e in learn("default", twice(clause), seed).items()} == expected


def test_the_seeds_objects_pick_out_one_sense_of_a_verb():
    corpus = corpus_of(
        *[["a+lower+rate"]] * 9, *[["a+reduce+rate"], ["a+reduce+sauce"]] * 3, *[["a+go"]] * 200
    )
    learner = load_learner(word_model=False)
    task = learner.task(corpus, parse_entries("*+lower+*\n*+cut+*", "seeds"), LEXICON)
    chances = {str(pattern): chance for pattern, chance in propose(task).items()}
    assert chances["*+reduce+rate"] > 1.5 * chances["*+reduce+*"] > 0
    assert "*+reduce+sauce" not in chances


@pytest.mark.parametrize("struck", ["COMPANY+purchase+COMPANY", "*+purchase+*"])
def test_what_is_struck_out_does_not_come_back(struck):
    assert learn("default", newswire(120, 680), f"COMPANY+buy+*\n- {struck}") == {}


def test_an_answer_changes_what_is_asked_and_learned_next():
    corpus = twice("a+kill+man", "a+assassinate+king", "*+assassination.n+king", "a+sleep")
    seeds, learner = parse_entries("*+kill+*", "seeds"), load_learner()

    def after(right):
        asked = []

        def answer(question, _):
            asked.append(question.pattern.verb)
            return right if question.pattern.verb == "assassinate" else None

        given = interview(learner, corpus, seeds, LEXICON, answer, 20)
        assert "assassinate" in asked and "sleep" not in asked
        return {e.pattern.verb for e in learner(corpus, given, LEXICON).entries if not e.rejected}

    assert after(True) == {"kill", "assassinate", "assassination.n"}
    assert after(False) == after(None) == {"kill"}


def test_without_wordnet_or_vectors_a_noun_is_known_by_its_stem():
    lexicon = Lexicon(read_classes(language="es"), Vocab())
    corpus = twice("a+comprar+casa", "*+compra.n+casa", "*+venta.n+casa", "a+vender+casa")
    for config, verbs in (("default", {"compra.n"}), ("semantic", {"comprar", "vender"})):
        entries = load_learner(config)(
            corpus, parse_entries("*+comprar+*", "seeds"), lexicon
        ).entries
        assert {entry.pattern.verb for entry in entries[1:]} == verbs


def test_striking_a_verb_out_spares_the_other_verbs_of_its_sentences():
    clauses = [*sentence("ceo+say").clauses, *sentence("ceo+quit").clauses]
    corpus = Corpus([Analysis("", [Sentence(0, 0, [], clauses)])] * 2)
    assert learn("semantic", corpus, "ceo+resign\n- *+say+*", beta=1.0).keys() == {"ceo+quit"}


def test_bindings_are_inherited_and_reversed_roles_turned_round():
    seed = "COMPANY+buy+COMPANY subject=deal.buyer object=deal.bought"
    stories = [
        *[["COMPANY:acme+buy+COMPANY:beta", "COMPANY:beta+join+COMPANY:acme"]] * 4,
        # WordNet has these two for synonyms, but here the names say otherwise.
        *[["COMPANY:acme+buy+COMPANY:beta", "COMPANY:beta+bribe+COMPANY:acme"]] * 13,
        *[["COMPANY:gamma+purchase+COMPANY:delta"], ["COMPANY:gamma+purchase+time"]] * 2,
        *[["COMPANY:gamma+praise+COMPANY:delta"]] * 2,
    ]
    learned = learn("semantic", corpus_of(*stories), seed, beta=1.0)
    turned = {"subject": "deal.bought", "object": "deal.buyer"}
    assert {name: entry.slots for name, entry in learned.items()} == {
        "COMPANY+purchase+COMPANY": {"subject": "deal.buyer", "object": "deal.bought"},
        "COMPANY+purchase+time": {"subject": "deal.buyer"},
        "COMPANY+join+COMPANY": turned,
        "COMPANY+bribe+COMPANY": turned,
        "COMPANY+praise+COMPANY": {},
    }


@pytest.mark.parametrize("config", ["default", "semantic", "documents"])
@pytest.mark.parametrize("documents", [[[]], [["a+go"]], [["a+go"], []] * 10])
def test_corpora_with_nothing_to_learn(config, documents):
    assert learn(config, corpus_of(*documents), "a+go") == {}
