"""Accuracy of sentence analysis. docs/syntax.md gives the commands and the results."""

import json
from collections.abc import Iterable
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

app = typer.Typer(add_completion=False)
ARCS = ("nsubj", "nsubjpass", "dobj")
NAMES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP")


def pipeline(model: str) -> Language:
    nlp = spacy.load(model)
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    return nlp


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def f1(pairs: Iterable[tuple[set, set]]) -> float:
    counts = [(2 * len(found & gold), len(found) + len(gold)) for found, gold in pairs]
    return sum(both for both, _ in counts) / sum(total for _, total in counts)


def triple_f1(nlp: Language, cases: Path) -> float:
    """A triple is right when its subject, predicate, object and negation all are."""

    def found(doc: Doc) -> set:
        return {
            (t.subject and t.subject.lower_, t.predicate, t.object and t.object.lower_, t.negated)
            for t in doc._.svo
        }

    def gold(case: dict) -> set:
        return {(t["subject"], t["verb"], t["object"], t["negated"]) for t in case["triples"]}

    lines = read_lines(cases)
    docs = nlp.pipe(case["text"] for case in lines)
    return f1(zip(map(found, docs), map(gold, lines), strict=True))


@app.command()
def triples(cases: Path, model: str = "en_core_web_md") -> None:
    """Triple F1 on a file of labelled sentences."""
    print(f"{triple_f1(pipeline(model), cases):.3f}")


@app.command()
def case(documents: Path, model: str = "en_core_web_md", limit: int = 100) -> None:
    """Agreement (F1) of upper- and lower-cased copies with the mixed-case analysis of each text."""

    def arcs(doc: Doc) -> set:
        return {(token.idx, token.dep_, token.head.idx) for token in doc if token.dep_ in ARCS}

    def names(doc: Doc) -> set:
        return {(e.start_char, e.end_char, e.label_) for e in doc.ents if e.label_ in NAMES}

    nlp = pipeline(model)
    texts = [" ".join(line["text"].split()) for line in read_lines(documents)[:limit]]
    stock = ["wrapup_clean", "wrapup_svo"]
    mixed = list(nlp.pipe(texts, disable=stock, batch_size=8))
    for change in (str.upper, str.lower):
        for label, disable in (("as it is", stock), ("restored", [])):
            docs = list(nlp.pipe(map(change, texts), disable=disable, batch_size=8))
            for view in (arcs, names):
                score = f1(zip(map(view, docs), map(view, mixed), strict=True))
                print(f"{change.__name__}, {label}: {view.__name__} {100 * score:.0f}")


if __name__ == "__main__":
    app()
