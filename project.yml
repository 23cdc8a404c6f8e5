title: "Sentence ordering"
description: >-
  Train, evaluate and package `sentence_orderer` and `position_distribution`. To change a variable,
  name the folder too: `spacy project run all . --vars.gpu_id 0`. See docs/training.md.

vars:
  # Where the corpora are. Point it at a local copy to download nothing.
  data: "assets"
  gpu_id: -1
  # The model-last folder of an interrupted run, to go on from there.
  resume: "null"
  nips_steps: 800
  pretrain_steps: 7000
  version: "0.1.0"
  nips_url: "https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips"

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "${vars.data}/nips/raw/train.lower"
    url: "${vars.nips_url}/train.lower"
    checksum: "1e4a7e99dbb724b25d9c59427c4f4975"
  - dest: "${vars.data}/nips/raw/val.lower"
    url: "${vars.nips_url}/val.lower"
    checksum: "dc5a3d87113c2cd49ccc42fcf27c6ad7"
  - dest: "${vars.data}/nips/raw/test.lower"
    url: "${vars.nips_url}/test.lower"
    checksum: "e66874a0bb2636f2f0e043d56b9dda3c"
  # For `pretrain`. These are prepared from many public files each, and have no URL of their own:
  # docs/data.md gives their pinned origins and how they were prepared.
  - {dest: "${vars.data}/wikipedia/train.jsonl.gz", checksum: "813b10a55d2a966a469619ac80f83b23", extra: true}
  - {dest: "${vars.data}/wikipedia/dev.jsonl.gz", checksum: "36a16582f1747db3ee9323a1d0f48047", extra: true}
  - {dest: "${vars.data}/simplewiki/train.jsonl.gz", checksum: "df34f1bb428ae33396e83cf95d022c0c", extra: true}
  - {dest: "${vars.data}/simplewiki/dev.jsonl.gz", checksum: "0f21e3342734f1209d61d6fed5264fe4", extra: true}
  - {dest: "${vars.data}/books/train.jsonl.gz", checksum: "27e13963d8a76a15bf351a0bd986ba67", extra: true}
  - {dest: "${vars.data}/books/dev.jsonl.gz", checksum: "a62cb2b63c205e095f4ce4e95c30caf4", extra: true}
  - {dest: "${vars.data}/sotu/train.jsonl.gz", checksum: "297f346f451110d9d2f9c7d392c8c970", extra: true}
  - {dest: "${vars.data}/sotu/dev.jsonl.gz", checksum: "b4e94b0f96fa50ece6466c8564628509", extra: true}
  - {dest: "${vars.data}/wikinews/train.jsonl.gz", checksum: "d13399fc1d57447cad21113e9f147f3c", extra: true}
  - {dest: "${vars.data}/wikinews/dev.jsonl.gz", checksum: "17d10a5dd42b5be55fe422080639a020", extra: true}
  - {dest: "${vars.data}/wikipedia_articles/train.jsonl.gz", checksum: "86a4ccd766948479489ea0cbc9199d8a", extra: true}
  - {dest: "${vars.data}/wikipedia_articles/dev.jsonl.gz", checksum: "91efe0659508cd3851a2e86373cbe9ac", extra: true}
  - {dest: "${vars.data}/acl/train.jsonl.gz", checksum: "1bdd3d71e8f0dc41967e43890627b1da", extra: true}
  - {dest: "${vars.data}/acl/dev.jsonl.gz", checksum: "fa352622551433fe49af12f317c382d9", extra: true}
  - {dest: "${vars.data}/arxiv/train.jsonl.gz", checksum: "bdac46cdb1dfc4342770bc675144597f", extra: true}
  - {dest: "${vars.data}/arxiv/dev.jsonl.gz", checksum: "c7ab9c536e7b529baa103e98d6380224", extra: true}

workflows:
  all: [convert, train, evaluate, package]
  smoke: [smoke-convert, smoke-train, smoke-evaluate, smoke-package]
  pretrain: [mix, pretrain-train, pretrain-export]

commands:
  - name: convert
    help: "Check the NIPS abstracts and convert them to JSONL"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips"
      - "python -m spacy_sentorder.cli.workflow convert-nips '${vars.data}/nips/raw' corpus/nips"
    outputs: ["corpus/nips"]
    no_skip: true

  - name: train
    help: "Train both components on NIPS, onward from the base model"
    script:
      - >-
        python -m spacy train configs/finetune.cfg --output training/nips --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --paths.resume '${vars.resume}' --training.max_steps ${vars.nips_steps}
    deps: ["configs/finetune.cfg", "corpus/nips"]
    outputs: ["training/nips/model-best"]

  - name: evaluate
    help: "Score the NIPS pipeline on shuffled test abstracts"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow evaluate training/nips/model-best
        corpus/nips/test.jsonl --output metrics/nips.json --gpu-id ${vars.gpu_id}
    deps: ["training/nips/model-best", "corpus/nips"]
    outputs: ["metrics/nips.json"]

  - name: package
    help: "Build a wheel of the NIPS pipeline"
    script:
      - >-
        python -m spacy package training/nips/model-best packages --name sentorder_nips
        --version ${vars.version} --build wheel --force
    deps: ["training/nips/model-best"]
    outputs_no_cache: ["packages/en_sentorder_nips-${vars.version}"]

  - name: smoke-convert
    help: "Convert the small corpus in assets/smoke"
    script:
      - "python -m spacy_sentorder.cli.workflow convert-nips assets/smoke corpus/smoke"
    deps: ["assets/smoke"]
    outputs: ["corpus/smoke"]

  - name: smoke-train
    help: "Train for a few steps"
    script:
      - >-
        python -m spacy train configs/finetune.cfg --output training/smoke --gpu-id ${vars.gpu_id}
        --paths.train corpus/smoke/train.jsonl --paths.dev corpus/smoke/dev.jsonl
        --training.max_steps 8 --training.eval_frequency 8 --training.batcher.words 200
    deps: ["configs/finetune.cfg", "corpus/smoke"]
    outputs: ["training/smoke/model-best"]

  - name: smoke-evaluate
    help: "Score the smoke pipeline"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow evaluate training/smoke/model-best
        corpus/smoke/test.jsonl --output metrics/smoke.json --gpu-id ${vars.gpu_id}
    deps: ["training/smoke/model-best", "corpus/smoke"]
    outputs: ["metrics/smoke.json"]

  - name: smoke-package
    help: "Build a wheel of the smoke pipeline"
    script:
      - >-
        python -m spacy package training/smoke/model-best packages --name sentorder_smoke
        --version ${vars.version} --build wheel --force
    deps: ["training/smoke/model-best"]
    outputs_no_cache: ["packages/en_sentorder_smoke-${vars.version}"]

  - name: mix
    help: "Check and blend the corpora that the shipped weights are trained on"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow verify '${vars.data}'
        wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv
      - "python -m spacy_sentorder.cli.workflow mix '${vars.data}' corpus/mix"
    outputs: ["corpus/mix"]
    no_skip: true

  - name: pretrain-train
    help: "Train both components from scratch on the blend"
    script:
      - >-
        python -m spacy train configs/pretrain.cfg --output training/pretrain --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix/train.jsonl --paths.dev corpus/mix/dev.jsonl
        --paths.resume '${vars.resume}' --training.max_steps ${vars.pretrain_steps}
    deps: ["configs/pretrain.cfg", "corpus/mix"]
    outputs: ["training/pretrain/model-last"]

  - name: pretrain-export
    help: "Write the trained adapters and heads as a checkpoint, in the form that the package ships"
    script:
      - "python -m spacy_sentorder.cli.workflow export training/pretrain/model-last training/base"
    deps: ["training/pretrain/model-last"]
    outputs: ["training/base"]
