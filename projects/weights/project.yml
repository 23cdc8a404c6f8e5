title: "The shipped weights"
description: >-
  Train `base` and `fast` in stages, and calibrate them. To ship one, copy the file in
  training/NAME to spacy_sentorder/weights/NAME. See docs/training.md.

vars:
  # Where the corpora are, as a path without spaces. All projects share the folder.
  data: "../../assets"
  gpu_id: -1
  # The model-last folder of an interrupted stage. Run that stage alone, and then the rest.
  resume: "null"
  # Above 0, each stage trains for this many steps: try 5.
  quick: 0
  # Shorthands for the scripts.
  step: "python -m spacy_sentorder.cli.workflow"
  train: "${vars.step} train --gpu-id ${vars.gpu_id} --steps ${vars.quick} --resume ${vars.resume}"
  options: "--gpu-id ${vars.gpu_id} --quick ${vars.quick}"
  calibrate: "${vars.step} calibrate --no-findings ${vars.options}"
  findings: "${vars.step} calibrate --only-findings --limit 900 ${vars.options}"
  documents: "${vars.data}/pages/dev.jsonl.gz ${vars.data}/techdocs/dev.jsonl.gz ${vars.data}/guides/dev.jsonl.gz ${vars.data}/news/dev.jsonl.gz"

directories: ["corpus", "training"]

# These are prepared from many public files each, and have no URL of their own: docs/data.md gives
# their origins. To use a preparation of your own, remove its checksum.
assets:
  - {dest: "${vars.data}/wikipedia/train.jsonl.gz", checksum: "813b10a55d2a966a469619ac80f83b23"}
  - {dest: "${vars.data}/wikipedia/dev.jsonl.gz", checksum: "36a16582f1747db3ee9323a1d0f48047"}
  - {dest: "${vars.data}/simplewiki/train.jsonl.gz", checksum: "df34f1bb428ae33396e83cf95d022c0c"}
  - {dest: "${vars.data}/simplewiki/dev.jsonl.gz", checksum: "0f21e3342734f1209d61d6fed5264fe4"}
  - {dest: "${vars.data}/books/train.jsonl.gz", checksum: "27e13963d8a76a15bf351a0bd986ba67"}
  - {dest: "${vars.data}/books/dev.jsonl.gz", checksum: "a62cb2b63c205e095f4ce4e95c30caf4"}
  - {dest: "${vars.data}/sotu/train.jsonl.gz", checksum: "297f346f451110d9d2f9c7d392c8c970"}
  - {dest: "${vars.data}/sotu/dev.jsonl.gz", checksum: "b4e94b0f96fa50ece6466c8564628509"}
  - {dest: "${vars.data}/wikinews/train.jsonl.gz", checksum: "d13399fc1d57447cad21113e9f147f3c"}
  - {dest: "${vars.data}/wikinews/dev.jsonl.gz", checksum: "17d10a5dd42b5be55fe422080639a020"}
  - {dest: "${vars.data}/wikipedia_articles/train.jsonl.gz", checksum: "86a4ccd766948479489ea0cbc9199d8a"}
  - {dest: "${vars.data}/wikipedia_articles/dev.jsonl.gz", checksum: "91efe0659508cd3851a2e86373cbe9ac"}
  - {dest: "${vars.data}/acl/train.jsonl.gz", checksum: "1bdd3d71e8f0dc41967e43890627b1da"}
  - {dest: "${vars.data}/acl/dev.jsonl.gz", checksum: "fa352622551433fe49af12f317c382d9"}
  - {dest: "${vars.data}/arxiv/train.jsonl.gz", checksum: "bdac46cdb1dfc4342770bc675144597f"}
  - {dest: "${vars.data}/arxiv/dev.jsonl.gz", checksum: "c7ab9c536e7b529baa103e98d6380224"}
  - {dest: "${vars.data}/techdocs/train.jsonl.gz", checksum: "caffa667b2e036a358ef2939c2857596"}
  - {dest: "${vars.data}/techdocs/dev.jsonl.gz", checksum: "7a078f866a0b30df7f820252c93f2388"}
  - {dest: "${vars.data}/guides/train.jsonl.gz", checksum: "3a01c2a614c0e3df65bae1763178ad39"}
  - {dest: "${vars.data}/guides/dev.jsonl.gz", checksum: "6d22e31c1b20df4cc174fed8567d7e40"}
  - {dest: "${vars.data}/howto/train.jsonl.gz", checksum: "5ec85514e40f069a1dc00b9bb141aeb3"}
  - {dest: "${vars.data}/howto/dev.jsonl.gz", checksum: "977da6f66d8e3e5436c6667b03619203"}
  - {dest: "${vars.data}/news/train.jsonl.gz", checksum: "80219d9aff3be99be2ca549ef8236ef1"}
  - {dest: "${vars.data}/news/dev.jsonl.gz", checksum: "38bb12a67a91c5fe92491d08bb92cfb4"}
  - {dest: "${vars.data}/wikipedia_long/train.jsonl.gz", checksum: "7419baf682a413ff79eca024e9facd46"}
  - {dest: "${vars.data}/wikipedia_long/dev.jsonl.gz", checksum: "3e1e65496092959ba8d993e2c1432a1e"}
  - {dest: "${vars.data}/wikipedia_de/train.jsonl.gz", checksum: "dbeba1400a09fe63a341508c23dd25b9"}
  - {dest: "${vars.data}/wikipedia_de/dev.jsonl.gz", checksum: "ea8173b39f272b82b9475c5ce77244f6"}
  - {dest: "${vars.data}/wikipedia_fr/train.jsonl.gz", checksum: "6aa822ecd371d319063adef463b39161"}
  - {dest: "${vars.data}/wikipedia_fr/dev.jsonl.gz", checksum: "db36c260f8c78ba5dff6db5a2479673f"}
  - {dest: "${vars.data}/pages/dev.jsonl.gz", checksum: "16788853963f1be024cab4db01c09f40"}

workflows:
  base: [base-prose, base-broad, base-paragraphs, held-out, base-finish]
  sections: [section-head]
  fast: [fast-prose, fast-abstracts, fast-even, fast-genres, lessons, fast-taught, held-out, fast-finish]

commands:
  - name: base-prose
    help: "Train adapters and heads from scratch, mostly on Wikipedia and books"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv"
      - "${vars.step} mix blends/prose.yml ${vars.data} corpus/base-prose"
      - >-
        ${vars.train} ../../configs/pretrain.cfg training/base-prose-run
        --paths.train corpus/base-prose/train.jsonl --paths.dev corpus/base-prose/dev.jsonl
      - "${vars.step} export training/base-prose-run/model-last training/base-prose"
    deps: ["blends/prose.yml"]
    outputs: ["training/base-prose"]

  - name: base-broad
    help: "Train onward on many genres, three languages, paragraphs and junk"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv techdocs guides howto news wikipedia_long wikipedia_de wikipedia_fr"
      - "${vars.step} mix blends/broad.yml ${vars.data} corpus/base-broad --texts 60000 --dev-texts 1000 --seed 1"
      - >-
        ${vars.train} ../../configs/finetune.cfg training/base-broad-run
        --paths.train corpus/base-broad/train.jsonl --paths.dev corpus/base-broad/dev.jsonl
        --model.name training/base-prose --system.seed 1 --training.max_steps 2200
        --training.optimizer.learn_rate.rate 0.0002 --training.optimizer.learn_rate.warmup 0.02
        --corpora.train.damage 0.2 --corpora.train.foreign 0.06 --corpora.train.junk 0.06
        --corpora.train.lowercase 0.08 --corpora.dev.limit 8
      - "${vars.step} export training/base-broad-run/model-last training/base-broad"
    deps: ["blends/broad.yml", "training/base-prose"]
    outputs: ["training/base-broad"]

  - name: base-paragraphs
    help: "Train onward, with paragraphs as the units in a quarter of the texts"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books wikipedia_articles acl arxiv techdocs guides howto news wikipedia_long wikipedia_de wikipedia_fr"
      - "${vars.step} mix blends/paragraphs.yml ${vars.data} corpus/base-paragraphs --texts 12000 --dev-texts 200 --seed 5"
      - >-
        ${vars.train} ../../configs/finetune.cfg training/base-paragraphs-run
        --paths.train corpus/base-paragraphs/train.jsonl --paths.dev corpus/base-paragraphs/dev.jsonl
        --model.name training/base-broad --system.seed 5 --training.max_steps 800
        --training.batcher.words 2200 --training.optimizer.learn_rate.rate 0.00015
        --training.optimizer.learn_rate.warmup 0.02 --corpora.train.damage 0.15
        --corpora.train.foreign 0.05 --corpora.train.junk 0.05 --corpora.train.lowercase 0.06
        --corpora.dev.limit 8
      - "${vars.step} export training/base-paragraphs-run/model-last training/base-paragraphs"
    deps: ["blends/paragraphs.yml", "training/base-broad"]
    outputs: ["training/base-paragraphs"]

  - name: section-head
    help: "Train the small network that both models ask where a long text's sections start"
    script:
      - "${vars.step} verify ${vars.data} wikipedia_long wikipedia_articles techdocs guides wikipedia books arxiv sotu"
      - "${vars.step} mix blends/sections.yml ${vars.data} corpus/sections --texts 13500 --dev-texts 0"
      - "${vars.step} sections --quick ${vars.quick} corpus/sections/train.jsonl training/sections"
    deps: ["blends/sections.yml"]
    outputs: ["training/sections"]

  - name: held-out
    help: "Blend the dev splits that both models are calibrated on"
    script:
      - "${vars.step} verify ${vars.data} acl arxiv wikipedia simplewiki books techdocs guides howto news wikipedia_articles wikipedia_long pages"
      - "${vars.step} mix blends/calibration.yml ${vars.data} corpus/calibration --texts 0 --dev-texts 2000"
    deps: ["blends/calibration.yml"]
    outputs: ["corpus/calibration"]

  - name: base-finish
    help: "List its languages, and calibrate it"
    script:
      - "${vars.step} languages training/base-paragraphs training/base en de es fr it pt"
      - "${vars.calibrate} training/base corpus/calibration/dev.jsonl"
      - "${vars.findings} training/base ${vars.documents}"
    deps: ["training/base-paragraphs", "corpus/calibration"]
    outputs: ["training/base"]

  - name: fast-prose
    help: "Train a small encoder whole, mostly on Wikipedia and books"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv"
      - "${vars.step} mix blends/prose.yml ${vars.data} corpus/fast-prose --texts 100000"
      - >-
        ${vars.train} ../../configs/fast.cfg training/fast-prose-run
        --paths.train corpus/fast-prose/train.jsonl --paths.dev corpus/fast-prose/dev.jsonl
      - "${vars.step} export training/fast-prose-run/model-last training/fast-prose"
    deps: ["blends/prose.yml"]
    outputs: ["training/fast-prose"]

  - name: fast-abstracts
    help: "Train onward, mostly on abstracts"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv"
      - "${vars.step} mix blends/abstracts.yml ${vars.data} corpus/fast-abstracts --texts 24000 --seed 1"
      - >-
        ${vars.train} ../../configs/finetune.cfg training/fast-abstracts-run
        --paths.train corpus/fast-abstracts/train.jsonl --paths.dev corpus/fast-abstracts/dev.jsonl
        --model.name training/fast-prose --training.max_steps 1700 --training.eval_frequency 1700
        --training.batcher.words 2000 --corpora.train.damage 0.1 --corpora.dev.limit 10
      - "${vars.step} export training/fast-abstracts-run/model-last training/fast-abstracts"
    deps: ["blends/abstracts.yml", "training/fast-prose"]
    outputs: ["training/fast-abstracts"]

  - name: fast-even
    help: "Train onward, on abstracts and prose alike"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv"
      - "${vars.step} mix blends/even.yml ${vars.data} corpus/fast-even --texts 120000 --dev-texts 2000 --seed 2"
      - >-
        ${vars.train} ../../configs/finetune.cfg training/fast-even-run
        --paths.train corpus/fast-even/train.jsonl --paths.dev corpus/fast-even/dev.jsonl
        --model.name training/fast-abstracts --training.max_steps 9000 --training.eval_frequency 500
        --training.batcher.words 2000 --training.optimizer.learn_rate.warmup 0.02
        --corpora.train.damage 0.1 --corpora.dev.limit 400
      - "${vars.step} export training/fast-even-run/model-last training/fast-even"
    deps: ["blends/even.yml", "training/fast-abstracts"]
    outputs: ["training/fast-even"]

  - name: fast-genres
    help: "Train onward, on instructions, technical prose, news and junk too"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews acl arxiv techdocs guides howto news wikipedia_long"
      - "${vars.step} mix blends/genres.yml ${vars.data} corpus/fast-genres --texts 100000 --dev-texts 2000 --seed 3"
      - >-
        ${vars.train} ../../configs/finetune.cfg training/fast-genres-run
        --paths.train corpus/fast-genres/train.jsonl --paths.dev corpus/fast-genres/dev.jsonl
        --model.name training/fast-even --system.seed 3 --training.max_steps 3600
        --training.eval_frequency 400 --training.batcher.words 2000
        --training.optimizer.learn_rate.rate 0.0001 --training.optimizer.learn_rate.warmup 0.02
        --corpora.train.damage 0.1 --corpora.train.foreign 0.04 --corpora.train.junk 0.08
        --corpora.dev.limit 300
      - "${vars.step} export training/fast-genres-run/model-last training/fast-genres"
    deps: ["blends/genres.yml", "training/fast-even"]
    outputs: ["training/fast-genres"]

  - name: lessons
    help: "Keep what the shipped base says about prose and abstracts"
    script:
      - "${vars.step} verify ${vars.data} wikipedia books acl arxiv techdocs guides howto news"
      - "${vars.step} mix blends/taught-prose.yml ${vars.data} corpus/taught-prose --texts 45000 --dev-texts 3500 --seed 7"
      - "${vars.step} teach ${vars.options} base corpus/taught-prose/train.jsonl corpus/lessons/prose --limit 16000"
      - "${vars.step} mix blends/taught-abstracts.yml ${vars.data} corpus/taught-abstracts --texts 3000 --dev-texts 0 --seed 8"
      - "${vars.step} teach ${vars.options} base corpus/taught-abstracts/train.jsonl corpus/lessons/abstracts"
    deps: ["blends/taught-prose.yml", "blends/taught-abstracts.yml"]
    outputs: ["corpus/lessons"]

  - name: fast-taught
    help: "Train onward on those lessons, among other texts"
    script:
      - "${vars.step} verify ${vars.data} wikipedia simplewiki books sotu wikinews acl arxiv techdocs guides howto news wikipedia_long"
      - "${vars.step} mix blends/genres.yml ${vars.data} corpus/fast-taught --texts 50000 --dev-texts 2000 --seed 4"
      - >-
        ${vars.step} distil ${vars.options} training/fast-genres corpus/lessons
        corpus/fast-taught/train.jsonl training/fast-taught-first --steps 5000
      - "${vars.step} mix blends/genres.yml ${vars.data} corpus/fast-taught --texts 6000 --dev-texts 0 --seed 5"
      - >-
        ${vars.step} distil ${vars.options} training/fast-taught-first corpus/lessons
        corpus/fast-taught/train.jsonl training/fast-taught --steps 600 --rate 0.00005
    deps: ["blends/genres.yml", "corpus/lessons", "training/fast-genres"]
    outputs: ["training/fast-taught"]

  - name: fast-finish
    help: "List its language, and calibrate it"
    script:
      - "${vars.step} languages training/fast-taught training/fast en"
      - "${vars.calibrate} training/fast corpus/calibration/dev.jsonl"
      - "${vars.findings} training/fast ${vars.documents}"
    deps: ["training/fast-taught", "corpus/calibration"]
    outputs: ["training/fast"]
