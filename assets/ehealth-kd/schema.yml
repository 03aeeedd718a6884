# Spanish sentences from eHealth-KD 2021: its four types of key phrase, and eight of its relations.
language: es
records:
  Concept: &phrase
    key: name
    slots:
      name: text
      subject: &link {to: [Concept, Action, Predicate, Reference], many: true}
      target: *link
      in-context: *link
      is-a: *link
      in-place: *link
      in-time: *link
      causes: *link
      domain: *link
  Action: *phrase
  Predicate: *phrase
  Reference: *phrase
