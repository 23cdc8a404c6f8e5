title: "Sentence ordering"
description: >-
  Train, evaluate and package `sentence_orderer` and `position_distribution`. To change a variable,
  name the folder too: `spacy project run all . --vars.gpu_id 0`. See docs/training.md. The papers'
  systems, the benchmarks and the shipped weights each have a project under projects/.

vars:
  # Where the corpora are, as a path without spaces. Point it at a local copy to download nothing.
  data: "assets"
  gpu_id: -1
  # The model-last folder of an interrupted run, to go on from there.
  resume: "null"
  nips_steps: 300
  version: "0.4.0"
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

workflows:
  all: [convert, train, evaluate, package]
  smoke: [smoke-convert, smoke-train, smoke-evaluate, smoke-package]

commands:
  - name: convert
    help: "Check the NIPS abstracts and convert them to JSONL"
    script:
      - "python -m spacy_sentorder.cli.workflow verify ${vars.data} nips"
      - "python -m spacy_sentorder.cli.workflow convert-nips ${vars.data}/nips/raw corpus/nips"
    outputs: ["corpus/nips"]
    no_skip: true

  - name: train
    help: "Train both components on NIPS, onward from the base model"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow train configs/finetune.cfg training/nips
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --gpu-id ${vars.gpu_id} --resume ${vars.resume} --training.max_steps ${vars.nips_steps}
      - >-
        python -m spacy_sentorder calibrate training/nips/model-best --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl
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
        python -m spacy_sentorder.cli.workflow train configs/finetune.cfg training/smoke
        --paths.train corpus/smoke/train.jsonl --paths.dev corpus/smoke/dev.jsonl
        --model.name fast --training.max_steps 8 --training.eval_frequency 8
        --training.batcher.words 200 --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_sentorder calibrate training/smoke/model-best --gpu-id ${vars.gpu_id}
        corpus/smoke/dev.jsonl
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
