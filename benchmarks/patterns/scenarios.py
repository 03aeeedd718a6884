"""What each scenario starts from. Seeds and keywords were fixed before any was scored."""

from pathlib import Path

SEEDS = Path(__file__).parents[2] / "assets" / "seeds"

# The keyword search: a text is relevant if one of its words begins with one of these.
KEYWORDS = {
    "acquisitions": ("acquir", "acquisition", "merge", "takeover", "buyout", "stake", "tender"),
    "terrorism": ("kidnap", "murder", "assassinat", "bomb", "explod", "attack", "dynamit"),
    "earnings": ("earning", "profit", "loss", "dividend", "revenue", "shr", "qtr"),
    "crude-oil": ("crude", "barrel", "bpd", "opec", "petroleum", "refiner", "oilfield"),
}
