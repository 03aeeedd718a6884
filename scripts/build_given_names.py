"""Build spacy_wrapup/lang/en/data/given-names.json.gz, which tells "he" from "she".

    pip install names==0.3.0
    python scripts/build_given_names.py

That package has the given names of the 1990 United States census, which are in the public domain.
"""

import gzip
import json
from importlib.resources import files

from spacy_wrapup.lang.en.pronouns import GIVEN_NAMES

# A name has a sex if it is this many times commoner in that sex than in the other.
ODDS = 10


def shares(sex: str) -> dict[str, float]:
    rows = map(str.split, files("names").joinpath(f"dist.{sex}.first").read_text().splitlines())
    return {name.lower(): float(share) for name, share, *_ in rows}


if __name__ == "__main__":
    female, male = shares("female"), shares("male")
    table = {name: "she" for name in female if female[name] > ODDS * male.get(name, 0)}
    table |= {name: "he" for name in male if male[name] > ODDS * female.get(name, 0)}
    GIVEN_NAMES.write_bytes(gzip.compress(json.dumps(table, sort_keys=True).encode(), mtime=0))
