"""Small closed classes of English words that more than one module needs."""

from spacy_wrapup.lang.profile import words as words

ARTICLES = words("a an the")
# A hyphen before one of these is left hanging: "two- or three-day".
COORDINATORS = words("and or to")
# The fields of a header that hold a headline.
HEADLINE_FIELDS = words("subject title headline")
# Words that stay small in a title, and that no sentence ends with.
LINKING_WORDS = ARTICLES | words(
    "and or but nor of to in on at by for from with into onto as than via per between"
)
# With a capital, these open a sentence: they are seldom part of a name.
SENTENCE_OPENERS = words(
    "the this these those there it its he she his her they their we our you but however"
    " an in on at if when after according"
)
LEGAL_FORMS = words("inc corp co ltd plc llc llp lp gmbh ag sa nv bv spa pty cos")
# What a name may write in full or short, with its short form.
NAME_SHORTHAND = {
    "and": "&",
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
    "companies": "cos",
    "limited": "ltd",
    "proprietary": "pty",
    "limited liability company": "llc",
    "limited liability co": "llc",
    "limited liability partnership": "llp",
    "limited partnership": "lp",
    "public limited company": "plc",
    "aktiengesellschaft": "ag",
    "societe anonyme": "sa",
}
TITLES = words("mr mrs ms dr prof gen col lt maj capt sgt adm rev sen rep gov msgr")
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = words(
    "january february march april may june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
