"""A learning curve: F1 on held-out documents after training on the first few.

    python -m benchmarks.curves SCHEMA TRAIN.jsonl OUT.json --test DEV.jsonl --sizes 25 50 100
    python -m benchmarks.curves SCHEMA ALL.jsonl OUT.json --sizes 25 50 100   # every fifth held out

The plot of all the curves in OUT.json's folder is written beside it as curves.png.
"""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.accuracy import add_common_arguments, new_pipeline, predict
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.training.assembly import load_trainer

HELD_OUT_EVERY = 5


def plot(folder: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    ticks: set[int] = set()
    for path in sorted(folder.glob("*.json")):
        curve = {int(size): f1 for size, f1 in json.loads(path.read_text()).items()}
        axes.plot(list(curve), list(curve.values()), marker="o", label=path.stem)
        ticks |= set(curve)
    axes.set(xscale="log", xlabel="training documents", ylabel="F1", ylim=(0, None))
    axes.set_xticks(sorted(ticks), map(str, sorted(ticks)))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(folder / "curves.png", dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("--test", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[25, 50, 100, 200])
    options = parser.parse_args()
    documents = list(read_documents(options.train, options.schema))
    if options.test:
        held_out = list(read_documents(options.test, options.schema))
    else:
        held_out = documents[::HELD_OUT_EVERY]
        del documents[::HELD_OUT_EVERY]

    nlp, trainer = new_pipeline(), load_trainer(cache=str(options.cache))
    rules = {"metric": options.metric, "normalisation": options.normalisation}
    curve = {}
    for size in options.sizes:
        trainer.fit(nlp, options.schema, documents[:size])
        predicted = predict(nlp, held_out, options.cache)
        curve[size] = 100 * score_documents(options.schema, predicted, held_out, **rules).overall.f1
        print(f"{size} documents: F1 {curve[size]:.1f}", flush=True)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.write_text(json.dumps(curve))
    plot(options.output.parent)


if __name__ == "__main__":
    main()
