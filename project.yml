title: spacy-wrapup
description: >
  `spacy project run demo` needs no download. For MUC-4, run `spacy project assets`, then
  `spacy project run muc4`. To take its files from a folder instead, run
  `spacy project assets . --vars.flat FOLDER --vars.linked FOLDER`.
  For Kleister's agreements, run `spacy project assets . --extra`, then
  `spacy project run kleister`. `--vars.kleister FILE` takes their archive from a file instead.

vars:
  # Where MUC-4's files come from: an address or a folder.
  flat: https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a/data/muc/processed
  linked: https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a/data/muc/raw_files
  train_md5: &train_md5 1fb45f76e2af16e52ccf4ae3c5c8411d
  dev_md5: &dev_md5 b4d09eb668f09237f24fe5dd0645fdb4
  test_md5: &test_md5 14f21482992f0b8ad923009c26787a5b
  # For an archive that was packed again, give `spacy project run` its own checksum.
  archive_md5: &archive_md5 69d3bdc98010684716b90e14b743f57b
  # Where Kleister NDA's archive comes from: an address or a file.
  kleister: https://github.com/applicaai/kleister-nda/archive/c2c7bf0.tar.gz
  # The split to evaluate on.
  split: dev

directories: [assets/downloads, corpus, output]

assets:
  - dest: assets/downloads/train.json
    url: ${vars.flat}/train.json
    checksum: *train_md5
    description: MUC-4 (NRaD, 1992) in the flat view of Du, Rush and Cardie (2021), training split
  - dest: assets/downloads/dev.json
    url: ${vars.flat}/dev.json
    checksum: *dev_md5
    description: The flat view's dev split, TST1 and TST2
  - dest: assets/downloads/test.json
    url: ${vars.flat}/test.json
    checksum: *test_md5
    description: The flat view's test split, TST3 and TST4
  - dest: assets/downloads/muc34.tar.gz
    url: ${vars.linked}/muc34.tar.gz
    checksum: *archive_md5
    description: MUC-4's original texts and keys, and the test answers of 1992
  # It has no checksum, as GitHub packs it anew and does not promise the same bytes.
  - dest: assets/downloads/kleister-nda.tar.gz
    url: ${vars.kleister}
    extra: true
    description: Kleister NDA (Stanisławek et al. 2021), agreements as PDFs with their keys

workflows:
  demo: [train-demo, evaluate-demo]
  kleister: [convert-kleister, train-kleister, evaluate-kleister]
  muc4: [convert-flat, train-flat, evaluate-flat, convert-linked, train-linked, evaluate-linked]
  muc4-flat: [convert-flat, train-flat, evaluate-flat]
  muc4-linked: [convert-linked, train-linked, evaluate-linked]
  patterns: [convert-flat, bootstrap, evaluate-patterns]

commands:
  - name: train-demo
    help: Train on the microelectronics stories
    script:
      - >-
        python -m spacy_wrapup train --schema assets/microelectronics/schema.yml
        --train assets/microelectronics/train.jsonl --output output/demo/model --overwrite
    deps: [assets/microelectronics/schema.yml, assets/microelectronics/train.jsonl]
    outputs: [output/demo/model]

  - name: evaluate-demo
    help: Extract records from the unseen stories, and score them against their model-labelled keys
    script:
      - >-
        python -m spacy_wrapup extract output/demo/model assets/microelectronics/unseen.jsonl
        --output output/demo/records.jsonl --overwrite
      - >-
        python -m spacy_wrapup score --schema assets/microelectronics/schema.yml
        output/demo/records.jsonl assets/microelectronics/unseen.jsonl
    deps: [output/demo/model]
    no_skip: true

  - name: convert-kleister
    help: Make a coder's table of Kleister's keys, beside the PDFs
    script:
      - python -m benchmarks.corpora kleister-nda assets/downloads corpus/kleister-nda
    deps: [assets/downloads/kleister-nda.tar.gz]
    outputs: [corpus/kleister-nda]

  - name: train-kleister
    help: Draft a schema from the table, and train with nothing edited
    script:
      - >-
        python -m spacy_wrapup init corpus/kleister-nda/train.csv --texts corpus/kleister-nda/pdfs
        --output output/kleister-nda --overwrite
      - >-
        python -m spacy_wrapup train --schema output/kleister-nda/schema.yml
        --train corpus/kleister-nda/train.csv --texts corpus/kleister-nda/pdfs
        --output output/kleister-nda/model --overwrite
    deps: [corpus/kleister-nda/train.csv]
    outputs: [output/kleister-nda/model]

  - name: evaluate-kleister
    help: Fill the table for the agreements of dev-0, and score its cells by Kleister's metric
    script:
      - >-
        python -m spacy_wrapup extract output/kleister-nda/model corpus/kleister-nda/dev-pdfs
        --output output/kleister-nda/new.csv --overwrite
      - python -m benchmarks.table_f1 output/kleister-nda/new.csv corpus/kleister-nda/dev.csv
    deps: [output/kleister-nda/model]
    no_skip: true

  - name: convert-flat
    help: Check MUC-4's flat files and convert them
    script:
      - >-
        python -m benchmarks.corpora.checksums assets/downloads/train.json=${vars.train_md5}
        assets/downloads/dev.json=${vars.dev_md5} assets/downloads/test.json=${vars.test_md5}
      - python -m benchmarks.corpora muc4-flat assets/downloads corpus/muc4-flat
    deps: [assets/downloads/train.json, assets/downloads/dev.json, assets/downloads/test.json]
    outputs: [corpus/muc4-flat]

  - name: train-flat
    help: Train on MUC-4's flat view
    script:
      - >-
        python -m spacy_wrapup train --schema assets/muc4-flat/schema.yml
        --train corpus/muc4-flat/train.jsonl --output output/muc4-flat/model --overwrite
    deps: [assets/muc4-flat/schema.yml, corpus/muc4-flat/train.jsonl]
    outputs: [output/muc4-flat/model]

  - name: evaluate-flat
    help: Score the flat view by CEAF-REE, as published figures are
    script:
      - >-
        python -m spacy_wrapup extract output/muc4-flat/model corpus/muc4-flat/${vars.split}.jsonl
        --output output/muc4-flat/${vars.split}.jsonl --overwrite
      - >-
        python -m spacy_wrapup score --schema assets/muc4-flat/schema.yml
        output/muc4-flat/${vars.split}.jsonl corpus/muc4-flat/${vars.split}.jsonl
        --metric ceaf-ree --normalisation muc
    deps: [output/muc4-flat/model]
    no_skip: true

  - name: convert-linked
    help: Check MUC-4's archive and convert it to linked records, with three systems' answers
    script:
      - python -m benchmarks.corpora.checksums assets/downloads/muc34.tar.gz=${vars.archive_md5}
      - python -m benchmarks.corpora muc4-linked assets/downloads corpus/muc4-linked
    deps: [assets/downloads/muc34.tar.gz]
    outputs: [corpus/muc4-linked]

  - name: train-linked
    help: Train on MUC-4's linked view
    script:
      - >-
        python -m spacy_wrapup train --schema assets/muc4-linked/schema.yml
        --train corpus/muc4-linked/train.jsonl --output output/muc4-linked/model --overwrite
    deps: [assets/muc4-linked/schema.yml, corpus/muc4-linked/train.jsonl]
    outputs: [output/muc4-linked/model]

  - name: evaluate-linked
    help: Score the linked view
    script:
      - >-
        python -m spacy_wrapup extract output/muc4-linked/model
        corpus/muc4-linked/${vars.split}.jsonl
        --output output/muc4-linked/${vars.split}.jsonl --overwrite
      - >-
        python -m spacy_wrapup score --schema assets/muc4-linked/schema.yml
        output/muc4-linked/${vars.split}.jsonl corpus/muc4-linked/${vars.split}.jsonl
        --normalisation muc
    deps: [output/muc4-linked/model]
    no_skip: true

  - name: bootstrap
    help: Learn patterns from eight seeds and MUC-4's texts, without their keys
    script:
      - >-
        python -m spacy_wrapup bootstrap --seeds assets/seeds/terrorism.txt
        --config configs/bootstrap.cfg
        --corpus corpus/muc4-flat/train.jsonl --corpus corpus/muc4-flat/${vars.split}.jsonl
        --output output/patterns/model --overwrite --cache output/patterns/.wrapup-cache
    deps: [assets/seeds/terrorism.txt, configs/bootstrap.cfg, corpus/muc4-flat/train.jsonl]
    outputs: [output/patterns/model]

  - name: evaluate-patterns
    help: Score document and sentence filtering at each iteration, for every configs/bootstrap*.cfg
    script:
      - >-
        python -m benchmarks.patterns.filtering terrorism
        --corpus corpus/muc4-flat/${vars.split}.jsonl
        --supplement corpus/muc4-flat/train.jsonl --schema assets/muc4-flat/schema.yml
        --output output/patterns --cache output/patterns/.wrapup-cache
    deps: [assets/seeds/terrorism.txt, corpus/muc4-flat/train.jsonl]
    outputs: [output/patterns/terrorism.csv, output/patterns/terrorism.png]
    no_skip: true
