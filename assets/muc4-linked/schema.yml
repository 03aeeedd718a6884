# MUC-4's terrorism reports as linked records. The closed classes are the task's own set lists.
records:
  incident:
    key: type
    slots:
      type:
        values: [attack, bombing, kidnapping, arson, robbery, forced work stoppage]
        must_match: true
        required: true
      date: date
      stage: {values: [accomplished, attempted, threatened]}
      category: {values: [terrorist act, state-sponsored violence]}
      perpetrators: {to: perpetrator, many: true}
      organisations: {to: organisation, many: true}
      instruments: {to: instrument, many: true}
      physical_targets: {to: physical_target, many: true}
      human_targets: {to: human_target, many: true}

  perpetrator:
    key: name
    slots:
      name: text

  organisation:
    key: name
    slots:
      name: text
      confidence:
        values: [reported as fact, acquitted, claimed or admitted, suspected or accused,
                 suspected or accused by authorities, possible]
        many: true

  instrument:
    key: name
    slots:
      name: text
      type:
        values: [gun, machine gun, mortar, handgun, rifle, explosive, bomb, vehicle bomb, dynamite,
                 mine, grenade, molotov cocktail, aerial bomb, projectile, missile, rocket,
                 cutting device, fire, stone, torture, other]

  physical_target:
    key: name
    slots:
      name: text
      type:
        values: [civilian residence, commercial, communications, diplomat office or residence,
                 energy, financial, government office or residence, law enforcement facility,
                 political figure office or residence, organization office, transport vehicle,
                 transportation facility, transportation route, water, other]
      effect:
        values: [destroyed, some damage, no damage, money taken from target,
                 property taken from target, target taken]

  human_target:
    key: name
    slots:
      name: text
      description: text
      type:
        values: [civilian, diplomat, government official, former government official,
                 active military, former active military, legal or judicial, law enforcement,
                 political figure, security guard]
      effect:
        values: [death, injury, no injury, no death, no injury or death, regained freedom, escaped,
                 resignation, no resignation, property taken from target]
