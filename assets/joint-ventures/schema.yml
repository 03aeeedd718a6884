# A small version of the joint ventures domain of Soderland and Lehnert (1994), section 3.7.
records:
  entity:
    key: name
    slots:
      name: text
      nationality:
        values:
          Brazil: [Brazilian]
          France: [French]
          Germany: [German]
          India: [Indian]
          Japan: [Japanese]
          United States: [American]
      relationships: {to: relationship, many: true}  # back-pointer

  # Repeats the tie-up's partners and venture, as the paper's entity-relationship object does.
  relationship:
    key: parents
    slots:
      kind: {values: [partnership, subsidiary]}
      parents: {to: entity, many: true, required: true}
      child: {to: entity}

  activity:
    key: product
    slots:
      product: text
      kind: {values: [production, sales, service]}
      site: text

  tie_up:
    key: partners
    slots:
      status: {values: [planned, existing, dissolved]}
      partners: {to: entity, many: true, required: true}
      venture: {to: entity}
      activities: {to: activity, many: true}
      capital: number
      start: date
