"""Run a trained pipeline beside its peers, and print a Markdown table.

    python -m benchmarks.speed model/ test.jsonl [--parts extract memory]

Times are CPU time on one thread, unless a part says otherwise.
"""

import argparse
import os
import tempfile
from pathlib import Path

# Before NumPy loads, and inherited by every command that is timed.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from benchmarks.speed import commands, library, service
from benchmarks.speed.measuring import Bench

DEFAULT = [
    *(library.peers, commands.extract, library.components, commands.processes),
    *(commands.start, library.growth, service.service),
]
ON_REQUEST = [
    *(library.library, commands.interfaces, commands.training),
    *(commands.memory, service.service_memory),
]
PARTS = {part.__name__: part for part in DEFAULT + ON_REQUEST}


def main() -> None:
    listed = (
        f"  {name:15}{'*' if part in DEFAULT else ' '} {part.__doc__}"
        for name, part in PARTS.items()
    )
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["parts (* runs by default):", *listed]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("model", help="a trained pipeline")
    parser.add_argument("documents", type=Path, help="texts that it was not tuned on")
    default = [part.__name__ for part in DEFAULT]
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=default, metavar="PART")
    parser.add_argument("--first", type=int, help="use only this many of the documents")
    parser.add_argument("--encoder-model", help="a pipeline that was trained with the encoder")
    parser.add_argument("--count", type=int, default=100_000, help="for the memory parts")
    parser.add_argument("--length", type=int, default=10_000, help="of the short text of `growth`")
    parser.add_argument("--seeds", type=Path, help="seed patterns, to time `wrapup bootstrap`")
    parser.add_argument("--train", type=Path, help="answer keys, for the part `training`")
    options = parser.parse_args()
    if "training" in options.parts and not options.train:
        parser.error("the part `training` needs --train")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        print(f"{len(bench.texts):,} documents, {bench.tokens:,} tokens\n")
        print("| what | figure | |\n| --- | --- | --- |")
        for name in options.parts:
            for row in PARTS[name](bench):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
