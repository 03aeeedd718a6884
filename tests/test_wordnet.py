import numpy as np
import pytest
from spacy.vocab import Vocab

from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.en.wordnet import TABLE, hierarchy, hypernyms
from spacy_wrapup.patterns import similarity
from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.similarity import Lexicon, WordNetSimilarity

WORDS = {
    "n": ["chairman", "executive", "company", "firm", "bank", "stake", "bomb", "paris", "entity"],
    "v": ["resign", "quit", "appoint", "name", "buy", "acquire", "take", "murder", "blow_up"],
}


@pytest.fixture(scope="module")
def wordnet():
    corpus = pytest.importorskip("nltk.corpus")
    try:
        corpus.wordnet.ensure_loaded()
    except LookupError:
        pytest.skip("NLTK has no WordNet: run `python -m nltk.downloader wordnet`")
    return corpus.wordnet


def test_hypernyms_begin_with_the_commonest_sense():
    assert hypernyms("Mayor", "n")[:2] == ("mayor.n.01", "civil_authority.n.01")
    assert "person.n.01" in hypernyms("mayor", "n")
    assert hypernyms("blow up", "v")[0] == "explode.v.01"
    assert hypernyms("norvik", "n") == hypernyms("", "v") == ()


def test_the_table_has_all_of_wordnet_3():
    # The figures of WordNet's own wnstats(7WN).
    assert (len(hierarchy("n").names), len(hierarchy("v").names)) == (82_115, 13_767)
    assert "Princeton University" in (TABLE.parent / "wordnet-LICENSE.txt").read_text()


@pytest.mark.parametrize("pos", WORDS)
def test_senses_ancestors_and_counts_are_nltks(wordnet, pos):
    table = hierarchy(pos)
    for word in WORDS[pos]:
        lemmas = wordnet.lemmas(word, pos)
        senses = table.senses(word)
        assert {table.names[sense]: count for sense, count in senses.items()} == {
            lemma.synset().name(): lemma.count() for lemma in lemmas
        }
        above = {synset.name() for path in lemmas[0].synset().hypernym_paths() for synset in path}
        assert set(hypernyms(word, pos)) == above


def test_a_synset_counts_for_itself_and_all_below_it(wordnet):
    top = wordnet.synset("executive.n.01")
    below = {top, *top.closure(lambda synset: synset.hyponyms() + synset.instance_hyponyms())}
    expected = sum(1 + sum(lemma.count() for lemma in synset.lemmas()) for synset in below)
    assert hierarchy("n").counts[hierarchy("n").synset(top.name())] == expected


@pytest.mark.parametrize("pos", WORDS)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("jiang_conrath", "jcn_similarity"), ("lin", "lin_similarity"), ("resnik", "res_similarity")],
)
def test_similarities_agree_with_nltk(wordnet, pos, ours, theirs):
    from benchmarks.patterns.speed import nltk_counts, nltk_similarity

    cap, words, counts = 50.0, WORDS[pos], nltk_counts(WORDS)
    measure = WordNetSimilarity(getattr(similarity, ours), cap)
    row = measure(words, pos, Lexicon(read_classes(), Vocab()))
    # NLTK divides by zero on the root with itself.
    for word in set(words) - {"entity"}:
        expected = [min(nltk_similarity(theirs, word, other, pos, counts), cap) for other in words]
        np.testing.assert_allclose(cap * row(word), expected, rtol=0, atol=1e-6)


@pytest.fixture(scope="module")
def annotator(wordnet):
    return pytest.importorskip("spacy_wordnet.wordnet_annotator")


def test_spacy_wordnet_supplies_synsets_and_domains(annotator):
    nlp = load_pipeline("en_core_web_sm")
    for name in ("spacy_wordnet", "wrapup_svo", "wrapup_patterns"):
        nlp.add_pipe(name)
    nlp.get_pipe("wrapup_patterns").add_patterns(
        ["*+buy+SYNSET:vessel.n.02", "DOMAIN:medicine+resign", "*+SYNSET:kill.v.01+*"]
    )

    def found(text):
        return [match.pattern for match in nlp(text)._.pattern_matches]

    assert found("The navy bought two frigates.") == ["*+buy+SYNSET:vessel.n.02"]
    assert found("THE NAVY BOUGHT TWO\nFRIGATES.") == ["*+buy+SYNSET:vessel.n.02"]
    assert found("The surgeon resigned.") == ["DOMAIN:medicine+resign"]
    assert found("The rebels assassinated the judge.") == ["*+SYNSET:kill.v.01+*"]
    assert found("The navy bought two sandwiches. The plumber resigned.") == []


def test_bootstrap_takes_a_base_with_spacy_wordnet(annotator, wrapup, tmp_path):
    base = load_pipeline("en_core_web_sm")
    base.add_pipe("spacy_wordnet")
    base.to_disk(tmp_path / "base")
    (tmp_path / "seeds.txt").write_text("*+buy+SYNSET:vessel.n.02")
    (tmp_path / "story.txt").write_text(
        "The navy bought a frigate. Norway purchased a tanker. Chile purchased two ferries."
    )
    result = wrapup(
        *("bootstrap", "--seeds", tmp_path / "seeds.txt", "--corpus", tmp_path / "story.txt"),
        *("--base", tmp_path / "base", "--output", tmp_path / "model"),
    )
    assert (result.code, result.err) == (0, "")
    doc = load_pipeline(tmp_path / "model")("The company bought a yacht.")
    assert [match.object.text for match in doc._.pattern_matches] == ["yacht"]


def test_its_classes_name_the_component_when_it_is_missing():
    nlp = load_pipeline("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_patterns").add_patterns(["DOMAIN:medicine+resign"])
    with pytest.raises(WrapupError, match="Add spacy_wordnet to the pipeline"):
        nlp("The surgeon resigned.")
