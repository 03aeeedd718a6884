"""Classes of English verbs, by the grammar that they take."""

from spacy_wrapup.lang.en.words import words

# "elected her chairman"
NAMING = words(
    "appoint elect name nominate declare proclaim designate crown vote rename reelect dub"
)
# "persuaded her to leave": the object does what the infinitive says.
OBJECT_CONTROL = words(
    "advise allow appoint ask assign authorise authorize beg cause challenge choose command"
    " commission compel convince direct enable encourage entitle expect forbid force get help hire"
    " induce instruct invite lead name oblige order permit persuade press pressure prompt push"
    " recruit remind request require select teach tell urge want warn"
)
# "saw her leave"
BARE_CONTROL = words("help let make see hear watch leave keep")
INTRANSITIVE = words(
    "agree appear apologise apologize arise arrive be collapse come depart die disappear emerge"
    " escape exist expire explode fail fall flee go happen laugh live occur protest recover remain"
    " resign retire retreat return rise sit sleep smile stand stay surrender vanish wait work"
)
# "the day she left": what follows these nouns has no gap for them to fill.
CIRCUMSTANCES = words("day week month year night morning time moment way reason place fact")
# What follows these has not happened, or did not.
INTENDING = words(
    "agree aim ask attempt consider contemplate demand expect hope intend mean need offer plan"
    " pledge prepare promise propose recommend request schedule seek threaten try urge vow want"
    " wish"
)
DENYING = words("avoid decline deny fail prevent refuse")
