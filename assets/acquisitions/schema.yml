# Reuters stories of corporate acquisitions, with the slots of Dayne Freitag's keys.
records:
  deal:
    key: ACQUIRED
    slots:
      ACQUIRED: {many: true}
      ACQBUS: {many: true}
      ACQLOC: {many: true}
      DLRAMT: text
      PURCHASER: {many: true}
      SELLER: {many: true}
      STATUS: {many: true}
