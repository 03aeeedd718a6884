# For each slot, a question and a paraphrase. All were written once, before anything was scored.
acquisitions:
  deal.ACQUIRED:
    - Which company is being acquired?
    - What business is being bought?
  deal.ACQBUS:
    - What is the business of the acquired company?
    - What does the company being bought make or do?
  deal.ACQLOC:
    - Where is the acquired company located?
    - Where is the company being bought based?
  deal.DLRAMT:
    - What is the price of the deal?
    - How much is being paid?
  deal.PURCHASER:
    - Who is the buyer?
    - Which company is making the acquisition?
  deal.SELLER:
    - Who is the seller?
    - Which company is selling?
  deal.STATUS:
    - What is the status of the deal?
    - What stage has the deal reached?
muc4-flat:
  incident.type:
    - What kind of attack took place?
    - What did the terrorists do?
  incident.PerpInd:
    - Who carried out the attack?
    - Which people were the attackers?
  incident.PerpOrg:
    - Which organisation is responsible for the attack?
    - What group was behind the attack?
  incident.Target:
    - What building or vehicle was attacked?
    - What property was damaged?
  incident.Victim:
    - Who was killed, injured or kidnapped?
    - Who was the victim?
  incident.Weapon:
    - What weapon was used?
    - What was the attack carried out with?
kleister-nda:
  train.Effective date:
    - On what date does the agreement take effect?
    - When was the agreement made?
  train.Jurisdiction:
    - Which state's law governs the agreement?
    - Under the laws of which state is it construed?
  train.Parties:
    - Who are the parties to the agreement?
    - Between whom is the agreement made?
  train.Term:
    - How long does the agreement last?
    - What is the term of the agreement?
osha:
  train.Accident type:
    - What kind of accident was it?
    - What happened to the employee?
  train.Injury:
    - What injury did the employee suffer?
    - How was the worker hurt?
  train.Occupation:
    - What was the employee's occupation?
    - What job did the worker have?
  train.Fall distance:
    - How far did the employee fall?
    - From what height did the worker fall?
geneva:
  Manufacturing.Product:
    - What is manufactured?
    - What is produced?
  Manufacturing.Producer:
    - Who manufactures {Product}?
    - Who produces {Product}?
  Supply.Theme:
    - What is supplied?
    - What is provided?
  Supply.Supplier:
    - Who supplies {Theme}?
    - Who provides {Theme}?
  Supply.Recipient:
    - Who is supplied with {Theme}?
    - To whom is {Theme} provided?
  Using.Instrument:
    - What is used?
    - What is made use of?
  Using.Agent:
    - Who uses {Instrument}?
    - Who makes use of {Instrument}?
  Using.Purpose:
    - What is {Instrument} used for?
    - For what purpose is {Instrument} used?
  Arriving.Theme:
    - Who or what arrives?
    - Who or what comes somewhere?
  Arriving.Goal:
    - Where does {Theme} arrive?
    - Where does {Theme} come to?
