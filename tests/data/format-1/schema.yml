# The microelectronics domain of Soderland and Lehnert (1994), section 2.2.
records:
  company:
    key: name
    slots:
      name: text

  equipment:
    key: kind
    slots:
      kind:
        values:
          stepper: [stepper]
          etcher: [etcher, etching system, etch system]
          reactor: [reactor, deposition system]
          bonder: [bonder]
          laser: [laser]
      name: text
      status: {values: [in-use, in-development]}
      manufacturer: {to: company}
      modules: {to: equipment, many: true}

  device:
    key: kind
    slots:
      kind:
        values:
          DRAM: [DRAM]
          SRAM: [SRAM]
          EPROM: [EPROM]
          ASIC: [ASIC, gate array]
          microprocessor: [microprocessor]
      size: text

  lithography:
    key: kind
    slots:
      kind:
        values:
          UV: [deep-ultraviolet, ultraviolet, deep-UV, UV]
          I-line: [I-line]
          G-line: [G-line]
          E-beam: [electron-beam, E-beam]
          X-ray: [X-ray]
          unknown: []
      equipment: {to: equipment}
      devices: {to: device, many: true}

  layering:
    key: kind
    slots:
      kind:
        values:
          CVD: [chemical vapor deposition, CVD]
          sputtering: [sputtering]
          epitaxy: [epitaxy, epitaxial]
          unknown: []
      equipment: {to: equipment}
      devices: {to: device, many: true}

  etching:
    key: kind
    slots:
      kind:
        values:
          plasma: [plasma]
          reactive-ion: [reactive-ion, RIE]
          wet: [wet]
          unknown: []
      equipment: {to: equipment}
      devices: {to: device, many: true}

  packaging:
    key: kind
    slots:
      kind:
        values:
          PLCC: [PLCC]
          SOJ: [SOJ]
          QFP: [QFP, quad flat pack]
          TAB: [tape-automated bonding]
          unknown: []
      equipment: {to: equipment}
      devices: {to: device, many: true}

  capability:
    key: process
    slots:
      process: {to: [lithography, layering, etching, packaging], required: true}
      developer: {to: company, many: true}
      manufacturer: {to: company, many: true}
      distributor: {to: company, many: true}
      purchaser: {to: company, many: true}
