title: "The papers' systems"
description: >-
  Train B-TSort, L-TSort, AON and PPD on their full schedules, from public files, and set their
  scores beside the published ones in metrics/papers.md. See docs/papers.md.

vars:
  # Where the corpora are, as a path without spaces. All projects share the folder.
  data: "../../assets"
  gpu_id: -1
  # Above 0, each run trains for this many steps and scores this many texts: try 5.
  quick: 0
  # The two halves of `quick`, to set one alone.
  steps: ${vars.quick}
  limit: ${vars.quick}
  # The model-last folder of an interrupted run, for the one command that made it.
  resume: "null"
  # Word vectors for the LSTMs: an installed pipeline, or the output of `spacy init vectors`.
  vectors: "en_core_web_lg"
  # The share of the pairs that B-TSort trains on.
  pair_share: 1.0
  # The split of SIND and ROCStories to train on.
  stories: "train"
  # What `papers-base` scores.
  model: "base"
  # Shorthands. A script line must not start with one: Weasel joins it to the line before if that
  # ends in a variable.
  step: "spacy_sentorder.cli.workflow"
  train: "${vars.step} train --gpu-id ${vars.gpu_id} --steps ${vars.steps} --resume ${vars.resume}"
  calibrate: "${vars.step} calibrate --gpu-id ${vars.gpu_id} --quick ${vars.quick}"
  evaluate: "spacy_sentorder evaluate --gpu-id ${vars.gpu_id} --limit ${vars.limit}"
  nips: "--paths.train ${vars.data}/nips/train.jsonl.gz --paths.dev ${vars.data}/nips/dev.jsonl.gz"
  nips_url: "https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips"
  sind_url: "https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind"
  roc_url: "https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc"
  cnndm_url: "https://raw.githubusercontent.com/habiburrahmankhan/Abstractive_text_summarization/a7ba0507c900a18c6be0d52cc016066fa7cfa6b3/chunked"

directories: ["training", "metrics/papers"]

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
  - dest: "${vars.data}/nips402/raw/test_results.tsv"
    url: "https://raw.githubusercontent.com/Vaishakh-K/11711-Reproduce-Results-Topological-Sort-For-Sentence-Ordering/944cb104a088c225550b79fe58173d59d7c75e0a/results/nips_data/test_results.tsv"
    checksum: "203b6fc643b16f33e1a2c581383ad7fe"
  # Accidents and Earthquakes. It is an archive because a git asset can't name a commit.
  - dest: "${vars.data}/reports/raw/discourse.tar.gz"
    url: "https://codeload.github.com/kedz/discourse/tar.gz/259a19ad690e76c363a6a807e813083c84ef827f"
  - {dest: "${vars.data}/sind/raw/train.tsv", url: "${vars.sind_url}/train.tsv"}
  - {dest: "${vars.data}/sind/raw/dev.tsv", url: "${vars.sind_url}/dev.tsv"}
  - {dest: "${vars.data}/sind/raw/test.tsv", url: "${vars.sind_url}/test.tsv"}
  - {dest: "${vars.data}/roc/raw/train.tsv", url: "${vars.roc_url}/train.tsv"}
  - {dest: "${vars.data}/roc/raw/valid.tsv", url: "${vars.roc_url}/valid.tsv"}
  - {dest: "${vars.data}/roc/raw/test.tsv", url: "${vars.roc_url}/test.tsv"}
  - {dest: "${vars.data}/cnndm/raw/test_000.bin", url: "${vars.cnndm_url}/test_000.bin"}
  - {dest: "${vars.data}/cnndm/raw/test_001.bin", url: "${vars.cnndm_url}/test_001.bin"}
  - {dest: "${vars.data}/cnndm/raw/test_002.bin", url: "${vars.cnndm_url}/test_002.bin"}
  - {dest: "${vars.data}/cnndm/raw/val_001.bin", url: "${vars.cnndm_url}/val_001.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_000.bin", url: "${vars.cnndm_url}/train_000.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_001.bin", url: "${vars.cnndm_url}/train_001.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_002.bin", url: "${vars.cnndm_url}/train_002.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_008.bin", url: "${vars.cnndm_url}/train_008.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_009.bin", url: "${vars.cnndm_url}/train_009.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_010.bin", url: "${vars.cnndm_url}/train_010.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_011.bin", url: "${vars.cnndm_url}/train_011.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_012.bin", url: "${vars.cnndm_url}/train_012.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_013.bin", url: "${vars.cnndm_url}/train_013.bin"}
  - {dest: "${vars.data}/cnndm/raw/train_014.bin", url: "${vars.cnndm_url}/train_014.bin"}

workflows:
  papers: [btsort, albert, baon, aon, ltsort, ppd, ppd-reports, ppd-cnndm, listener, papers-base, leak, tables]
  sind: [btsort-sind, baon-sind, aon-sind, ltsort-sind, tables]
  roc: [btsort-roc, tables]

commands:
  - name: btsort
    help: "Train B-TSort on NIPS, and score it with the paper's sort and with merge sort"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/btsort.cfg training/btsort ${vars.nips} --corpora.dev.limit 10
        --model.pair_share ${vars.pair_share}
      - "python -m ${vars.calibrate} training/btsort/model-last ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/btsort/model-last ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/btsort.json
      - >-
        python -m ${vars.evaluate} --model training/btsort/model-last ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/btsort-merge.json --decoder merge
    no_skip: true

  - name: albert
    help: "Train and score B-TSort on ALBERT, as its paper proposes"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/btsort.cfg training/albert ${vars.nips} --corpora.dev.limit 10
        --model.pair_share ${vars.pair_share} --model.encoder albert/albert-base-v2
      - "python -m ${vars.calibrate} training/albert/model-last ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/albert/model-last ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/albert.json
    no_skip: true

  - name: baon
    help: "Train and score B-AON on NIPS"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/baon.cfg training/baon ${vars.nips} --epochs 3
        --training.batcher.words 800
      - "python -m ${vars.calibrate} training/baon/model-best ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/baon/model-best ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/baon.json
    no_skip: true

  - name: aon
    help: "Train and score AON on NIPS"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/aon.cfg training/aon ${vars.nips}
        --paths.vectors ${vars.vectors}
      - "python -m ${vars.calibrate} training/aon/model-best ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/aon/model-best ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/aon.json
    no_skip: true

  - name: ltsort
    help: "Train and score L-TSort on NIPS"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/ltsort.cfg training/ltsort ${vars.nips}
        --paths.vectors ${vars.vectors}
      - "python -m ${vars.calibrate} training/ltsort/model-best ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/ltsort/model-best ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/ltsort.json
    no_skip: true

  - name: ppd
    help: "Train and score the PPD model on NIPS"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - >-
        python -m ${vars.train} ../../configs/ppd.cfg training/ppd ${vars.nips}
        --paths.vectors ${vars.vectors}
      - "python -m ${vars.calibrate} training/ppd/model-best ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/ppd/model-best ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/ppd.json
    no_skip: true

  - name: listener
    help: "Train and score both components on a shared transformer"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips nips402"
      - "python -m ${vars.train} ../../configs/listener.cfg training/listener ${vars.nips}"
      - "python -m ${vars.calibrate} training/listener/model-best ${vars.data}/nips/dev.jsonl.gz --limit 100"
      - >-
        python -m ${vars.evaluate} --model training/listener/model-best ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/listener.json
    no_skip: true

  - name: ppd-reports
    help: "Train the PPD model on Accidents and on Earthquakes, and score order discrimination"
    script:
      - "python -m ${vars.step} prepare ${vars.data} accidents earthquakes"
      - >-
        python -m ${vars.train} ../../configs/ppd.cfg training/ppd-accidents --paths.train
        ${vars.data}/accidents/train.jsonl.gz --paths.dev ${vars.data}/accidents/train.jsonl.gz
        --training.max_steps 400 --corpora.dev.limit 10 --paths.vectors ${vars.vectors}
        --model.quantiles 5 --model.widths [256,256] --model.dropouts [0.4,0.2]
      - >-
        python -m ${vars.evaluate} --model training/ppd-accidents/model-last
        ${vars.data}/accidents/test.jsonl.gz --output metrics/papers/ppd-accidents.json
        --task coherence
      - >-
        python -m ${vars.train} ../../configs/ppd.cfg training/ppd-earthquakes --paths.train
        ${vars.data}/earthquakes/train.jsonl.gz --paths.dev ${vars.data}/earthquakes/train.jsonl.gz
        --training.max_steps 200 --corpora.dev.limit 10 --paths.vectors ${vars.vectors}
        --model.quantiles 10 --model.widths [256,64] --model.dropouts [0.4,0.2]
      - >-
        python -m ${vars.evaluate} --model training/ppd-earthquakes/model-last
        ${vars.data}/earthquakes/test.jsonl.gz --output metrics/papers/ppd-earthquakes.json
        --task coherence
    no_skip: true

  - name: ppd-cnndm
    help: "Train the PPD model on news, and score its summaries beside sumy's"
    script:
      - "python -m ${vars.step} prepare ${vars.data} cnndm"
      - >-
        python -m ${vars.train} ../../configs/ppd.cfg training/ppd-cnndm --epochs 10 --paths.train
        ${vars.data}/cnndm/train.jsonl.gz --paths.dev ${vars.data}/cnndm/dev.jsonl.gz
        --paths.vectors ${vars.vectors} --model.quantiles 10 --model.widths [512,64]
        --model.dropouts [0.4,0.2]
      - >-
        python -m ${vars.calibrate} training/ppd-cnndm/model-best ${vars.data}/cnndm/dev.jsonl.gz --limit 100
      - >-
        python -m ${vars.evaluate} --model training/ppd-cnndm/model-best ${vars.data}/cnndm/test.jsonl.gz
        --output metrics/papers/ppd-cnndm.json --task summaries --peers
    no_skip: true

  - name: btsort-sind
    help: "Train and score B-TSort on SIND"
    script:
      - "python -m ${vars.step} prepare ${vars.data} sind/${vars.stories} sind/dev sind/test"
      - >-
        python -m ${vars.train} ../../configs/btsort.cfg training/btsort-sind --epochs 1 --paths.train
        ${vars.data}/sind/${vars.stories}.jsonl.gz --paths.dev ${vars.data}/sind/dev.jsonl.gz
        --model.pair_share ${vars.pair_share}
      - >-
        python -m ${vars.evaluate} --model training/btsort-sind/model-best ${vars.data}/sind/test.jsonl.gz
        --output metrics/papers/btsort-sind.json
    no_skip: true

  - name: baon-sind
    help: "Train and score B-AON on SIND"
    script:
      - "python -m ${vars.step} prepare ${vars.data} sind/${vars.stories} sind/dev sind/test"
      - >-
        python -m ${vars.train} ../../configs/baon.cfg training/baon-sind --epochs 3 --paths.train
        ${vars.data}/sind/${vars.stories}.jsonl.gz --paths.dev ${vars.data}/sind/dev.jsonl.gz
      - >-
        python -m ${vars.evaluate} --model training/baon-sind/model-best ${vars.data}/sind/test.jsonl.gz
        --output metrics/papers/baon-sind.json
    no_skip: true

  - name: aon-sind
    help: "Train and score AON on SIND"
    script:
      - "python -m ${vars.step} prepare ${vars.data} sind/${vars.stories} sind/dev sind/test"
      - >-
        python -m ${vars.train} ../../configs/aon.cfg training/aon-sind --epochs 20 --paths.train
        ${vars.data}/sind/${vars.stories}.jsonl.gz --paths.dev ${vars.data}/sind/dev.jsonl.gz
        --paths.vectors ${vars.vectors}
      - >-
        python -m ${vars.evaluate} --model training/aon-sind/model-best ${vars.data}/sind/test.jsonl.gz
        --output metrics/papers/aon-sind.json
    no_skip: true

  - name: ltsort-sind
    help: "Train and score L-TSort on SIND"
    script:
      - "python -m ${vars.step} prepare ${vars.data} sind/${vars.stories} sind/dev sind/test"
      - >-
        python -m ${vars.train} ../../configs/ltsort.cfg training/ltsort-sind --epochs 15 --paths.train
        ${vars.data}/sind/${vars.stories}.jsonl.gz --paths.dev ${vars.data}/sind/dev.jsonl.gz
        --paths.vectors ${vars.vectors}
      - >-
        python -m ${vars.evaluate} --model training/ltsort-sind/model-best ${vars.data}/sind/test.jsonl.gz
        --output metrics/papers/ltsort-sind.json
    no_skip: true

  - name: btsort-roc
    help: "Train and score B-TSort on ROCStories"
    script:
      - "python -m ${vars.step} prepare ${vars.data} roc/${vars.stories} roc/dev roc/test"
      - >-
        python -m ${vars.train} ../../configs/btsort.cfg training/btsort-roc --epochs 1 --paths.train
        ${vars.data}/roc/${vars.stories}.jsonl.gz --paths.dev ${vars.data}/roc/dev.jsonl.gz
        --model.pair_share ${vars.pair_share}
      - >-
        python -m ${vars.evaluate} --model training/btsort-roc/model-best ${vars.data}/roc/test.jsonl.gz
        --output metrics/papers/btsort-roc.json
    no_skip: true

  - name: papers-base
    help: "Score our own model on the papers' test sets"
    script:
      - "python -m ${vars.step} prepare ${vars.data} nips402 sind/test accidents earthquakes cnndm/test"
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/nips402/test.jsonl.gz
        --output metrics/papers/base.json
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/sind/test.jsonl.gz
        --output metrics/papers/base-sind.json
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/accidents/test.jsonl.gz
        --output metrics/papers/base-accidents.json --task coherence
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/earthquakes/test.jsonl.gz
        --output metrics/papers/base-earthquakes.json --task coherence
      - >-
        python -m ${vars.evaluate} --model ${vars.model} ${vars.data}/cnndm/test.jsonl.gz
        --output metrics/papers/base-cnndm.json --task summaries
    no_skip: true

  - name: leak
    help: "Decode a B-TSort run's logits with and without the leak in the published code"
    script:
      - "python -m ${vars.step} verify ${vars.data} nips402"
      - >-
        python -m ${vars.step} redecode ${vars.data}/nips402/raw/test_results.tsv
        --output metrics/papers/leak.json
    no_skip: true

  - name: tables
    help: "Write the published and measured figures as Markdown"
    script:
      - "python -m ${vars.step} tables metrics/papers metrics/papers.md"
    no_skip: true
