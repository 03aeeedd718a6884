# The wet-lab protocols of Kulkarni et al. (2021): each entity type, with the event arguments and
# relations that it has in the training split.
records:
  Action:
    key: text
    slots:
      text: text
      Acts-on: {to: [Reagent, Action, Location, Device, Mention, Seal], many: true}
      Product: {to: [Reagent, Location, Device, Mention, Seal, Action], many: true}
      Setting:
        to: [Time, Temperature, Speed, Generic-Measure, Amount, Concentration, Numerical, pH, Size,
             Measure-Type, Reagent]
        many: true
      Site: {to: [Location, Reagent, Action, Device, Mention, Seal], many: true}
      Using: {to: [Reagent, Method, Device, Seal, Location, Mention, Generic-Measure], many: true}
      Enables: {to: [Action], many: true}
      Mod-Link: {to: [Modifier], many: true}
      Count: {to: [Numerical], many: true}
      Overlaps: {to: [Action], many: true}
      Measure-Type-Link: {to: [Measure-Type], many: true}
      Or: {to: [Action], many: true}
      Prevents: {to: [Action], many: true}
      Coreference-Link: {to: [Reagent], many: true}
  Reagent:
    key: text
    slots:
      text: text
      Measure:
        to: [Amount, Concentration, Generic-Measure, Numerical, pH, Size, Temperature]
        many: true
      Meronym: {to: [Reagent, Location, Device, Mention, Amount], many: true}
      Mod-Link: {to: [Modifier], many: true}
      Coreference-Link: {to: [Reagent, Location, Action], many: true}
      Or: {to: [Reagent, Temperature], many: true}
      Setting: {to: [Generic-Measure], many: true}
  Location:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier, Size], many: true}
      Measure:
        to: [Amount, Size, Numerical, Generic-Measure, Temperature, Concentration]
        many: true
      Meronym: {to: [Location, Reagent, Device, Seal, Mention], many: true}
      Coreference-Link: {to: [Location, Reagent, Mention], many: true}
      Or: {to: [Location, Device, Temperature, Seal], many: true}
      Setting: {to: [Amount, Size, Numerical, Time, Temperature], many: true}
  Modifier:
    key: text
    slots:
      text: text
      Setting:
        to: [Amount, Temperature, Size, Numerical, Time, Speed, Generic-Measure, pH]
        many: true
      Or: {to: [Modifier], many: true}
  Amount:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
      Or: {to: [Amount, Numerical, Location], many: true}
      Coreference-Link: {to: [Amount], many: true}
  Time:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
      Or: {to: [Time], many: true}
  Temperature:
    key: text
    slots:
      text: text
      Or: {to: [Temperature], many: true}
      Mod-Link: {to: [Modifier], many: true}
  Device:
    key: text
    slots:
      text: text
      Setting:
        to: [Size, Temperature, Generic-Measure, Time, Speed, Amount, Concentration, Numerical]
        many: true
      Mod-Link: {to: [Modifier], many: true}
      Coreference-Link: {to: [Device, Reagent], many: true}
      Measure: {to: [Size, Amount, Numerical, Generic-Measure], many: true}
      Meronym: {to: [Location, Device, Reagent, Seal], many: true}
      Or: {to: [Device, Reagent, Method, Location], many: true}
  Concentration:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
      Or: {to: [Reagent, Concentration, Numerical], many: true}
  Method:
    key: text
    slots:
      text: text
      Or: {to: [Method, Modifier, Numerical, Device, Reagent], many: true}
      Mod-Link: {to: [Modifier], many: true}
  Speed:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
      Or: {to: [Speed], many: true}
  Numerical:
    key: text
    slots:
      text: text
      Of-Type: {to: [Measure-Type], many: true}
      Or: {to: [Modifier, Numerical], many: true}
      Mod-Link: {to: [Modifier], many: true}
  Generic-Measure:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
      Of-Type: {to: [Measure-Type], many: true}
      Or: {to: [Measure-Type, Generic-Measure, Time, Reagent], many: true}
  Size:
    key: text
    slots:
      text: text
      Mod-Link: {to: [Modifier], many: true}
  Measure-Type:
    key: text
    slots:
      text: text
      Measure: {to: [Concentration], many: true}
      Or: {to: [Measure-Type], many: true}
      Mod-Link: {to: [Modifier], many: true}
  Seal:
    key: text
    slots:
      text: text
      Meronym: {to: [Location, Device, Reagent], many: true}
      Mod-Link: {to: [Modifier], many: true}
      Measure: {to: [Size, Amount, Numerical], many: true}
  Mention:
    key: text
    slots:
      text: text
      Coreference-Link: {to: [Reagent, Location, Device], many: true}
      Meronym: {to: [Location, Device], many: true}
      Measure: {to: [Amount, Concentration], many: true}
      Mod-Link: {to: [Modifier], many: true}
  pH:
    key: text
    slots:
      text: text
