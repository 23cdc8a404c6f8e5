title: "Benchmarks"
description: >-
  Score a model on every task, and train it on other benchmarks, as docs/results.md reports.
  `spacy project assets projects/papers` downloads NIPS, SIND, ROCStories, Accidents, Earthquakes
  and CNN/DailyMail.

vars:
  # Where the corpora are, as a path without spaces. All projects share the folder.
  data: "../../assets"
  gpu_id: -1
  # Above 0, each run trains for this many steps and scores this many texts: try 5.
  quick: 0
  # The two halves of `quick`, to set one alone.
  steps: ${vars.quick}
  limit: ${vars.quick}
  # What the score- commands score: a shipped model's name, or a path from this folder.
  model: "base"
  # The split that `stories` trains on. With "train", raise `steps` too.
  stories: "dev"
  # Shorthands. A script line must not start with one: Weasel joins it to the line before if that
  # ends in a variable.
  step: "spacy_sentorder.cli.workflow"
  train: "${vars.step} train --gpu-id ${vars.gpu_id} --steps ${vars.steps}"
  calibrate: "${vars.step} calibrate --gpu-id ${vars.gpu_id} --quick ${vars.quick}"
  evaluate: "spacy_sentorder evaluate --gpu-id ${vars.gpu_id} --limit ${vars.limit}"

directories: ["corpus", "training", "metrics"]

# These are prepared from many public files each, and have no URL of their own: docs/data.md gives
# their origins. To use a preparation of your own, remove its checksum.
assets:
  - {dest: "${vars.data}/wikipedia/test.jsonl.gz", checksum: "a7b5adf13f5b9a3e528b1d702dbba4f2"}
  - {dest: "${vars.data}/books/test.jsonl.gz", checksum: "ed6098e2eef693e4187f1dabf560a75d"}
  - {dest: "${vars.data}/acl/test.jsonl.gz", checksum: "27cf89d73b55098478ea4e5914c82c6d"}
  - {dest: "${vars.data}/wikinews/test.jsonl.gz", checksum: "582f6cd49738c7e99d9be581f38a915c"}
  - {dest: "${vars.data}/wikipedia_articles/test.jsonl.gz", checksum: "db220d8d96d425418bd8583bd9a25960"}
  - {dest: "${vars.data}/openstax/test.jsonl.gz", checksum: "92a85c4e00f7cf7fa709cac38956e437"}
  - {dest: "${vars.data}/summeval/test.jsonl.gz", checksum: "12e66ed1739e183eca99281e25df05d6"}
  - {dest: "${vars.data}/wiki300/test.jsonl.gz", checksum: "28b3668ddb0f02d9eaa81c22ac1de8ab"}
  - {dest: "${vars.data}/choi/test.jsonl.gz", checksum: "f03249042cb4bc47dd8b427db5a2951a"}
  - {dest: "${vars.data}/howto/test.jsonl.gz", checksum: "be5dbdf84f05911eef07beb66338141d"}
  - {dest: "${vars.data}/techdocs/test.jsonl.gz", checksum: "0d5f55323e7e97ca6e11d5d960617c3f"}
  - {dest: "${vars.data}/guides/test.jsonl.gz", checksum: "3f5a963cbeaa35cb45ced3f244c5553d"}
  - {dest: "${vars.data}/news/test.jsonl.gz", checksum: "fd719371d27d07413557117037371c3c"}
  - {dest: "${vars.data}/pages/test.jsonl.gz", checksum: "3eee085dcebbddb3610afea01bb0c2dc"}
  - {dest: "${vars.data}/gum/dev.jsonl.gz", checksum: "9477aba9428051d5a80187cf128c11a1"}
  - {dest: "${vars.data}/wikipedia_long/test.jsonl.gz", checksum: "af1a16bdfe194ffe409c37a9e7a9d669"}
  - {dest: "${vars.data}/wikipedia_de/test.jsonl.gz", checksum: "449c8214772b74d623ad387b80b766c0"}
  - {dest: "${vars.data}/wikipedia_fr/test.jsonl.gz", checksum: "11bff36f14c7494b69c30e2e3740cdf8"}
  - {dest: "${vars.data}/translations/test.jsonl.gz", checksum: "378d9f9bc6d7a5c4501c86dc0c479813"}
  - {dest: "${vars.data}/wikipedia_zh/train.jsonl.gz", checksum: "07e4f8ed5ef574b31fa4aec65d794abd"}
  - {dest: "${vars.data}/wikipedia_zh/dev.jsonl.gz", checksum: "90b29a754c018906b2776464298f5a07"}
  - {dest: "${vars.data}/wikipedia_zh/test.jsonl.gz", checksum: "bfeaf07ea3c9359410cc142cb5945502"}

workflows:
  score: [score-order, score-genres, score-coherence, score-junk, score-moves, score-findings, score-summaries, score-sections]
  adapt: [nips-record, stories, reports, news, chinese]

commands:
  - name: score-order
    help: "Order shuffled paragraphs, stories and whole articles"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips402 roc/test sind/test"
      - "python -m ${vars.step} verify ${vars.data} acl wikipedia books wikinews wikipedia_articles openstax"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/nips402/test.jsonl.gz
        ${vars.data}/acl/test.jsonl.gz ${vars.data}/wikipedia/test.jsonl.gz
        ${vars.data}/books/test.jsonl.gz ${vars.data}/roc/test.jsonl.gz
        ${vars.data}/sind/test.jsonl.gz --output metrics/order.json
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/wikinews/test.jsonl.gz
        ${vars.data}/wikipedia_articles/test.jsonl.gz ${vars.data}/openstax/test.jsonl.gz
        --output metrics/order-articles.json
    no_skip: true

  - name: score-genres
    help: "Order instructions, technical prose and whole paragraphs"
    script:
      - "python -m ${vars.step} verify ${vars.data} howto techdocs guides gum wikipedia_long openstax"
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/howto/test.jsonl.gz
        --output metrics/order-steps.json
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/techdocs/test.jsonl.gz ${vars.data}/guides/test.jsonl.gz ${vars.data}/gum/dev.jsonl.gz
        --output metrics/order-genres.json --paragraphs
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/wikipedia_long/test.jsonl.gz ${vars.data}/openstax/test.jsonl.gz
        --output metrics/units.json --task units
    no_skip: true

  - name: score-languages
    help: "Order text in the languages that base reads"
    script:
      - "python -m ${vars.step} verify ${vars.data} wikipedia_de wikipedia_fr translations"
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-en.json --lang en
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/wikipedia_de/test.jsonl.gz ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-de.json --lang de
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-es.json --lang es
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/wikipedia_fr/test.jsonl.gz ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-fr.json --lang fr
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-it.json --lang it
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/translations/test.jsonl.gz
        --output metrics/order-pt.json --lang pt
    no_skip: true

  - name: score-coherence
    help: "Tell texts from their shuffles, and compare with experts' ratings"
    script:
      - "python -m ${vars.step} prepare ${vars.data} accidents/test"
      - "python -m ${vars.step} verify ${vars.data} wikipedia openstax summeval"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/accidents/test.jsonl.gz
        ${vars.data}/wikipedia/test.jsonl.gz ${vars.data}/openstax/test.jsonl.gz
        --output metrics/coherence.json --task coherence --paragraphs --peers
      - >-
        python -m spacy_sentorder evaluate --gpu-id ${vars.gpu_id} --model ${vars.model}
        ${vars.data}/summeval/test.jsonl.gz
        --output metrics/coherence-ratings.json --task coherence --peers --limit ${vars.quick}
    no_skip: true

  - name: score-junk
    help: "Tell prose from junk"
    script:
      - "python -m ${vars.step} verify ${vars.data} wikipedia techdocs openstax"
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/wikipedia/test.jsonl.gz ${vars.data}/techdocs/test.jsonl.gz ${vars.data}/openstax/test.jsonl.gz
        --output metrics/junk.json --task junk --paragraphs
    no_skip: true

  - name: score-moves
    help: "Count false alarms, and moved sentences that are found"
    script:
      - "python -m ${vars.step} prepare ${vars.data} roc/test"
      - "python -m ${vars.step} verify ${vars.data} wikipedia acl books openstax"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/wikipedia/test.jsonl.gz
        ${vars.data}/acl/test.jsonl.gz ${vars.data}/books/test.jsonl.gz
        ${vars.data}/openstax/test.jsonl.gz ${vars.data}/roc/test.jsonl.gz
        --output metrics/moves.json --task moves --paragraphs
    no_skip: true

  - name: score-findings
    help: "Check sound documents, and those with planted faults"
    script:
      - "python -m ${vars.step} verify ${vars.data} pages techdocs guides news gum"
      - >-
        python -m ${vars.evaluate} --model ${vars.model}
        ${vars.data}/pages/test.jsonl.gz ${vars.data}/techdocs/test.jsonl.gz ${vars.data}/guides/test.jsonl.gz ${vars.data}/news/test.jsonl.gz ${vars.data}/gum/dev.jsonl.gz
        --output metrics/findings.json --task findings
    no_skip: true

  - name: score-summaries
    help: "Summarise news, other genres and encyclopedia articles"
    script:
      - "python -m ${vars.step} prepare ${vars.data} cnndm/test"
      - "python -m ${vars.step} verify ${vars.data} gum wikipedia_long"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/cnndm/test.jsonl.gz
        ${vars.data}/gum/dev.jsonl.gz ${vars.data}/wikipedia_long/test.jsonl.gz
        --output metrics/summaries.json --task summaries --peers
    no_skip: true

  - name: score-sections
    help: "Find sections"
    script:
      - "python -m ${vars.step} verify ${vars.data} wiki300 choi techdocs openstax"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/wiki300/test.jsonl.gz
        ${vars.data}/choi/test.jsonl.gz ${vars.data}/techdocs/test.jsonl.gz ${vars.data}/openstax/test.jsonl.gz
        --output metrics/sections.json --task sections --peers
    no_skip: true

  - name: nips-record
    help: "Train on NIPS, and score the 402 abstracts of the published figures"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/nips --paths.train
        ${vars.data}/nips/train.jsonl.gz --paths.dev ${vars.data}/nips/dev.jsonl.gz
        --training.max_steps 300
      - "python -m ${vars.calibrate} training/nips/model-last ${vars.data}/nips/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/nips/model-last ${vars.data}/nips402/test.jsonl.gz
        --output metrics/record.json --refine 2
    no_skip: true

  - name: stories
    help: "Train on ROCStories and on SIND, and score their test splits"
    script:
      - "python -m ${vars.step} prepare ${vars.data} roc/${vars.stories} roc/test sind/${vars.stories} sind/test"
      - "python -m ${vars.step} split ${vars.data}/roc/${vars.stories}.jsonl.gz corpus/roc"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/roc --paths.train corpus/roc/train.jsonl.gz
        --paths.dev corpus/roc/dev.jsonl.gz --training.max_steps 40 --corpora.dev.limit 10
      - "python -m ${vars.calibrate} training/roc/model-last corpus/roc/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/roc/model-last ${vars.data}/roc/test.jsonl.gz
        --output metrics/roc.json
      - "python -m ${vars.step} split ${vars.data}/sind/${vars.stories}.jsonl.gz corpus/sind"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/sind --paths.train corpus/sind/train.jsonl.gz
        --paths.dev corpus/sind/dev.jsonl.gz --training.max_steps 40 --corpora.dev.limit 10
      - "python -m ${vars.calibrate} training/sind/model-last corpus/sind/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/sind/model-last ${vars.data}/sind/test.jsonl.gz
        --output metrics/sind.json
    no_skip: true

  - name: reports
    help: "Train on Accidents and on Earthquakes, and tell their texts from the published shuffles"
    script:
      - "python -m ${vars.step} prepare ${vars.data} accidents earthquakes"
      - "python -m ${vars.step} split ${vars.data}/accidents/train.jsonl.gz corpus/accidents"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/accidents
        --paths.train corpus/accidents/train.jsonl.gz --paths.dev corpus/accidents/dev.jsonl.gz
        --training.max_steps 30 --corpora.dev.limit 10
      - "python -m ${vars.calibrate} training/accidents/model-last corpus/accidents/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/accidents/model-last ${vars.data}/accidents/test.jsonl.gz
        --output metrics/accidents.json --task coherence
      - "python -m ${vars.step} split ${vars.data}/earthquakes/train.jsonl.gz corpus/earthquakes"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/earthquakes
        --paths.train corpus/earthquakes/train.jsonl.gz --paths.dev corpus/earthquakes/dev.jsonl.gz
        --training.max_steps 30 --corpora.dev.limit 10
      - "python -m ${vars.calibrate} training/earthquakes/model-last corpus/earthquakes/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/earthquakes/model-last
        ${vars.data}/earthquakes/test.jsonl.gz --output metrics/earthquakes.json --task coherence
    no_skip: true

  - name: news
    help: "Train on summaries of news, and score it"
    script:
      - "python -m ${vars.step} prepare ${vars.data} cnndm"
      - >-
        python -m ${vars.train} ../../configs/finetune.cfg training/cnndm --paths.train
        ${vars.data}/cnndm/train.jsonl.gz --paths.dev ${vars.data}/cnndm/dev.jsonl.gz
        --training.max_steps 150 --training.eval_frequency 1000 --corpora.dev.limit 2
        --corpora.train.damage 0.0
      - "python -m ${vars.calibrate} training/cnndm/model-last ${vars.data}/cnndm/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/cnndm/model-last ${vars.data}/cnndm/test.jsonl.gz
        --output metrics/cnndm.json --task summaries
    no_skip: true

  - name: chinese
    help: "Train a multilingual encoder on Chinese Wikipedia, and score it"
    script:
      - "python -m ${vars.step} verify ${vars.data} wikipedia_zh"
      - >-
        python -m ${vars.train} ../../configs/multilingual.cfg training/wikipedia_zh --paths.train
        ${vars.data}/wikipedia_zh/train.jsonl.gz --paths.dev ${vars.data}/wikipedia_zh/dev.jsonl.gz
        --training.max_steps 200 --training.eval_frequency 1000 --corpora.dev.limit 10
      - "python -m ${vars.calibrate} training/wikipedia_zh/model-last ${vars.data}/wikipedia_zh/dev.jsonl.gz"
      - >-
        python -m ${vars.evaluate} --model training/wikipedia_zh/model-last
        ${vars.data}/wikipedia_zh/test.jsonl.gz --output metrics/chinese.json
    no_skip: true
