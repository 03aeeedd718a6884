"""The metric of coded tables, against figures worked out by hand."""

import pytest

from benchmarks.table_f1 import table_f1


def test_values_count_one_by_one_in_their_own_row_and_column():
    gold = [
        {"id": "a.pdf", "Buyers": "Ada Okoro; Li Wei", "Term": "2 years"},
        {"id": "b.pdf", "Buyers": "Norvik Inc.", "Term": ""},
    ]
    predicted = [
        {"id": "a", "Buyers": "LI WEI", "Term": "2 years", "_words Term": "two years"},
        {"id": "b", "Buyers": "Norvik, Inc.; Ada Okoro", "Term": ""},
    ]
    assert table_f1(predicted, gold) == pytest.approx(
        {"overall": 50, "Buyers": 100 / 3, "Term": 100}
    )
