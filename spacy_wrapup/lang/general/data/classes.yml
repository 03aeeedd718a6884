# The default semantic classes of languages other than English, by the entity labels of spaCy's
# pipelines. Dates and amounts get theirs from the language's notation where the base has none.
COMPANY:
  entities: [ORG, ORGANIZATION, orgName, OG]
  words: [gmbh, ag, kg, sa, s.a., s.l., sarl, sas, s.p.a., b.v., inc., ltd.]
PERSON:
  entities: [PER, PERSON, PRS, persName, PS]
LOCATION:
  entities: [LOC, GPE, GPE_LOC, placeName, geogName, LC]
MONEY:
  entities: [MONEY]
DATE:
  entities: [DATE, TIME]
NUMBER:
  entities: [CARDINAL, PERCENT, QUANTITY]
