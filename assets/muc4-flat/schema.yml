# MUC-4's terrorism reports, in the flat view of Du, Rush and Cardie (2021).
records:
  incident:
    key: type
    slots:
      type:
        values: [attack, bombing, kidnapping, arson, robbery, forced work stoppage]
        must_match: true
        required: true
      PerpInd: {many: true}
      PerpOrg: {many: true}
      Target: {many: true}
      Victim: {many: true}
      Weapon: {many: true}
