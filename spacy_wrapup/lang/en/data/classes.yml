# The default semantic classes. An argument belongs to a class if it is a name with one of its
# `entities` labels, a noun whose commonest sense lies at or under one of its `synsets`, or one of
# its `words`. The synsets also stand for the class when patterns are compared.
COMPANY:
  entities: [ORG]
  synsets: [company.n.01, enterprise.n.02]
  words: [inc, inc., corp, corp., corporation, co, co., ltd, ltd., plc, llc, gmbh, ag, nv, n.v., sa, s.a.]
PERSON:
  entities: [PERSON]
  synsets: [person.n.01]
  words: [he, she]
LOCATION:
  entities: [GPE, LOC]
  synsets: [location.n.01]
FACILITY:
  entities: [FAC]
  synsets: [facility.n.01, structure.n.01]
GROUP:
  entities: [NORP]
  synsets: [people.n.01]
PRODUCT:
  entities: [PRODUCT]
  synsets: [merchandise.n.01]
MONEY:
  entities: [MONEY]
  synsets: [money.n.01, monetary_unit.n.01]
DATE:
  entities: [DATE, TIME]
  synsets: [time_period.n.01]
NUMBER:
  entities: [CARDINAL, PERCENT, QUANTITY]
  synsets: [number.n.02]
