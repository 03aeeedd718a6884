# Four of GENEVA's types of event (Parekh et al. 2023), with their commonest roles.
records:
  Manufacturing:
    slots: {Product: text, Producer: text}
  Supply:
    slots: {Theme: text, Supplier: text, Recipient: text}
  Using:
    slots: {Instrument: text, Agent: text, Purpose: text}
  Arriving:
    slots: {Theme: text, Goal: text}
