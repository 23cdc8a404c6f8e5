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
  nips_steps: 300
  pretrain_steps: 1700
  # What the score- commands score, and on how many texts of each corpus; 0 is all.
  model: "base"
  limit: 0
  # Word vectors for the papers' LSTMs: an installed pipeline, or the output of `spacy init vectors`.
  vectors: "en_core_web_lg"
  # docs/papers.md says which of these are the full schedules.
  steps:
    btsort: 1200
    baon: 200
    aon: 3000
    ltsort: 5000
    ltsort_sind: 800
    ppd: 9400
    ppd_cnndm: 800
    listener: 1000
    stories: 40
    reports: 30
    news: 400
    chinese: 200
  pair_share: 1.0
  articles: 500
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
  # For the benchmarks, prepared in the same way.
  - {dest: "${vars.data}/nips402/test.jsonl.gz", checksum: "5c9714b0d20c2945e108cd2ebfc00b2b", extra: true}
  - dest: "${vars.data}/nips402/raw/test_results.tsv"
    url: "https://raw.githubusercontent.com/Vaishakh-K/11711-Reproduce-Results-Topological-Sort-For-Sentence-Ordering/944cb104a088c225550b79fe58173d59d7c75e0a/results/nips_data/test_results.tsv"
    checksum: "203b6fc643b16f33e1a2c581383ad7fe"
    extra: true
  - {dest: "${vars.data}/wikipedia/test.jsonl.gz", checksum: "a7b5adf13f5b9a3e528b1d702dbba4f2", extra: true}
  - {dest: "${vars.data}/books/test.jsonl.gz", checksum: "ed6098e2eef693e4187f1dabf560a75d", extra: true}
  - {dest: "${vars.data}/acl/test.jsonl.gz", checksum: "27cf89d73b55098478ea4e5914c82c6d", extra: true}
  - {dest: "${vars.data}/wikinews/test.jsonl.gz", checksum: "582f6cd49738c7e99d9be581f38a915c", extra: true}
  - {dest: "${vars.data}/wikipedia_articles/test.jsonl.gz", checksum: "db220d8d96d425418bd8583bd9a25960", extra: true}
  - {dest: "${vars.data}/openstax/test.jsonl.gz", checksum: "92a85c4e00f7cf7fa709cac38956e437", extra: true}
  - {dest: "${vars.data}/roc/dev.jsonl.gz", checksum: "68a431fb86c920e380b873c70e6775b4", extra: true}
  - {dest: "${vars.data}/roc/test.jsonl.gz", checksum: "777658af4d4e9a0523ff3718b020964b", extra: true}
  - {dest: "${vars.data}/sind/dev.jsonl.gz", checksum: "4d69f17ef3931a4a4cb181f80013bff5", extra: true}
  - {dest: "${vars.data}/sind/test.jsonl.gz", checksum: "626c91564968d73ab378fde46682aed1", extra: true}
  - {dest: "${vars.data}/wikipedia_zh/train.jsonl.gz", checksum: "07e4f8ed5ef574b31fa4aec65d794abd", extra: true}
  - {dest: "${vars.data}/wikipedia_zh/dev.jsonl.gz", checksum: "90b29a754c018906b2776464298f5a07", extra: true}
  - {dest: "${vars.data}/wikipedia_zh/test.jsonl.gz", checksum: "bfeaf07ea3c9359410cc142cb5945502", extra: true}
  - {dest: "${vars.data}/accidents/train.jsonl.gz", checksum: "c7e680bc55fa36104c49907ce3d1afe2", extra: true}
  - {dest: "${vars.data}/accidents/test.jsonl.gz", checksum: "7b54b1e8030400626d65cbbd64801ff3", extra: true}
  - {dest: "${vars.data}/earthquakes/train.jsonl.gz", checksum: "0e07d4166105ec62ac418b08360cf3c2", extra: true}
  - {dest: "${vars.data}/earthquakes/test.jsonl.gz", checksum: "f36cd401df5750eefdbbc493045c5143", extra: true}
  - {dest: "${vars.data}/summeval/test.jsonl.gz", checksum: "12e66ed1739e183eca99281e25df05d6", extra: true}
  - {dest: "${vars.data}/cnndm/train.jsonl.gz", checksum: "468590ad0db9e58fa552938edf6a6e01", extra: true}
  - {dest: "${vars.data}/cnndm/dev.jsonl.gz", checksum: "fa163abde50f98ea63d2d7950dfcbba0", extra: true}
  - {dest: "${vars.data}/cnndm/test.jsonl.gz", checksum: "3febb80817b15a2146738f4d62893edd", extra: true}
  - {dest: "${vars.data}/wiki300/test.jsonl.gz", checksum: "28b3668ddb0f02d9eaa81c22ac1de8ab", extra: true}
  - {dest: "${vars.data}/choi/test.jsonl.gz", checksum: "f03249042cb4bc47dd8b427db5a2951a", extra: true}

workflows:
  all: [convert, train, evaluate, package]
  smoke: [smoke-convert, smoke-train, smoke-evaluate, smoke-package]
  pretrain: [mix, pretrain-train, pretrain-export]
  fast: [fast-mix, fast-train, fast-abstracts, fast-blend]
  nips-record: [convert, train, record]
  score: [score-order, score-coherence, score-moves, score-summaries, score-sections]
  adapt: [stories, reports, news, chinese]
  papers:
    [convert, btsort, baon, aon, ltsort, ltsort-sind, ppd, ppd-reports, ppd-cnndm, listener, papers-base, leak, tables]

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
        python -m spacy train configs/finetune.cfg --output training/smoke --gpu-id ${vars.gpu_id}
        --paths.train corpus/smoke/train.jsonl --paths.dev corpus/smoke/dev.jsonl
        --model.name fast --training.max_steps 8 --training.eval_frequency 8
        --training.batcher.words 200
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

  - name: mix
    help: "Check and blend the corpora that the shipped weights are trained on"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow verify '${vars.data}'
        wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv
      - "python -m spacy_sentorder.cli.workflow mix '${vars.data}' corpus/mix --dev-texts 2000"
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
      - >-
        python -m spacy_sentorder calibrate training/base --gpu-id ${vars.gpu_id}
        corpus/mix/dev.jsonl '${vars.data}/wikipedia_articles/dev.jsonl.gz' --limit 2000
    deps: ["training/pretrain/model-last"]
    outputs: ["training/base"]

  - name: fast-mix
    help: "Blend the corpora for the fast model, which sees more texts"
    script:
      - >-
        python -m spacy_sentorder.cli.workflow verify '${vars.data}'
        wikipedia simplewiki books sotu wikinews wikipedia_articles acl arxiv
      - "python -m spacy_sentorder.cli.workflow mix '${vars.data}' corpus/fast --texts 100000"
      - >-
        python -m spacy_sentorder.cli.workflow mix '${vars.data}' corpus/abstracts
        --texts 24000 --seed 1 --abstracts 16
      - >-
        python -m spacy_sentorder.cli.workflow mix '${vars.data}' corpus/blend
        --texts 120000 --dev-texts 2000 --seed 2 --abstracts 6
    outputs: ["corpus/fast", "corpus/abstracts", "corpus/blend"]
    no_skip: true

  - name: fast-train
    help: "Train the first stage of the fast model, mostly on prose"
    script:
      - >-
        python -m spacy train configs/fast.cfg --output training/fast-run --gpu-id ${vars.gpu_id}
        --paths.train corpus/fast/train.jsonl --paths.dev corpus/fast/dev.jsonl
        --paths.resume '${vars.resume}'
      - "python -m spacy_sentorder.cli.workflow export training/fast-run/model-last training/fast-prose"
    deps: ["configs/fast.cfg", "corpus/fast"]
    outputs: ["training/fast-prose"]

  - name: fast-abstracts
    help: "Train it onward, mostly on abstracts"
    script:
      - >-
        python -m spacy train configs/finetune.cfg --output training/fast-onward --gpu-id ${vars.gpu_id}
        --paths.train corpus/abstracts/train.jsonl --paths.dev corpus/abstracts/dev.jsonl
        --model.name training/fast-prose --training.max_steps 1700 --training.eval_frequency 1700
        --training.batcher.words 2000 --corpora.train.damage 0.1 --corpora.dev.limit 10
      - "python -m spacy_sentorder.cli.workflow export training/fast-onward/model-last training/fast-abstracts"
    deps: ["training/fast-prose", "corpus/abstracts"]
    outputs: ["training/fast-abstracts"]

  - name: fast-blend
    help: "Train it onward, on abstracts and prose alike, and write it as a checkpoint"
    script:
      - >-
        python -m spacy train configs/finetune.cfg --output training/fast-last --gpu-id ${vars.gpu_id}
        --paths.train corpus/blend/train.jsonl --paths.dev corpus/blend/dev.jsonl
        --model.name training/fast-abstracts --training.max_steps 9000 --training.eval_frequency 500
        --training.batcher.words 2000 --training.optimizer.learn_rate.warmup 0.02
        --corpora.train.damage 0.1 --corpora.dev.limit 400
      - "python -m spacy_sentorder.cli.workflow export training/fast-last/model-last training/fast"
      - >-
        python -m spacy_sentorder calibrate training/fast --gpu-id ${vars.gpu_id}
        corpus/blend/dev.jsonl '${vars.data}/wikipedia_articles/dev.jsonl.gz' --limit 2000
    deps: ["training/fast-abstracts", "corpus/blend"]
    outputs: ["training/fast"]

  - name: record
    help: "Score the NIPS pipeline on the 402 abstracts of the published figures"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy_sentorder evaluate --model training/nips/model-best --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz'
        --refine 2 --output metrics/record.json
    no_skip: true

  - name: score-order
    help: "Order shuffled paragraphs, stories and whole articles"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402 acl wikipedia books roc sind"
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' wikinews wikipedia_articles openstax"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' '${vars.data}/acl/test.jsonl.gz'
        '${vars.data}/wikipedia/test.jsonl.gz' '${vars.data}/books/test.jsonl.gz'
        '${vars.data}/roc/test.jsonl.gz' '${vars.data}/sind/test.jsonl.gz'
        --limit ${vars.limit} --output metrics/order.json
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/wikinews/test.jsonl.gz' '${vars.data}/wikipedia_articles/test.jsonl.gz'
        '${vars.data}/openstax/test.jsonl.gz'
        --limit ${vars.limit} --output metrics/order-articles.json
    no_skip: true

  - name: score-coherence
    help: "Tell texts from their shuffles, and compare with experts' ratings"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' accidents wikipedia openstax summeval"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/accidents/test.jsonl.gz' '${vars.data}/wikipedia/test.jsonl.gz'
        '${vars.data}/openstax/test.jsonl.gz'
        --task coherence --paragraphs --peers --limit ${vars.limit} --output metrics/coherence.json
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/summeval/test.jsonl.gz'
        --task coherence --peers --output metrics/coherence-ratings.json
    no_skip: true

  - name: score-moves
    help: "Count false alarms, and moved sentences that are found"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' wikipedia acl books openstax roc"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/wikipedia/test.jsonl.gz' '${vars.data}/acl/test.jsonl.gz'
        '${vars.data}/books/test.jsonl.gz' '${vars.data}/openstax/test.jsonl.gz'
        '${vars.data}/roc/test.jsonl.gz'
        --task moves --paragraphs --limit ${vars.limit} --output metrics/moves.json
    no_skip: true

  - name: score-summaries
    help: "Summarise news"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' cnndm"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/test.jsonl.gz'
        --task summaries --peers --limit ${vars.limit} --output metrics/summaries.json
    no_skip: true

  - name: score-sections
    help: "Find sections"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' wiki300 choi"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/wiki300/test.jsonl.gz' '${vars.data}/choi/test.jsonl.gz'
        --task sections --peers --limit ${vars.limit} --output metrics/sections.json
    no_skip: true

  - name: stories
    help: "Train on the dev splits of ROCStories and SIND, and score their test splits"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' roc sind"
      - "python -m spacy_sentorder.cli.workflow split '${vars.data}/roc/dev.jsonl.gz' corpus/roc"
      - >-
        python -m spacy train configs/finetune.cfg --output training/roc --gpu-id ${vars.gpu_id}
        --paths.train corpus/roc/train.jsonl --paths.dev corpus/roc/dev.jsonl
        --training.max_steps ${vars.steps.stories} --corpora.dev.limit 10
      - >-
        python -m spacy_sentorder calibrate training/roc/model-last --gpu-id ${vars.gpu_id}
        corpus/roc/dev.jsonl
      - >-
        python -m spacy_sentorder evaluate --model training/roc/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/roc/test.jsonl.gz'
        --limit ${vars.limit} --output metrics/roc.json
      - "python -m spacy_sentorder.cli.workflow split '${vars.data}/sind/dev.jsonl.gz' corpus/sind"
      - >-
        python -m spacy train configs/finetune.cfg --output training/sind --gpu-id ${vars.gpu_id}
        --paths.train corpus/sind/train.jsonl --paths.dev corpus/sind/dev.jsonl
        --training.max_steps ${vars.steps.stories} --corpora.dev.limit 10
      - >-
        python -m spacy_sentorder calibrate training/sind/model-last --gpu-id ${vars.gpu_id}
        corpus/sind/dev.jsonl
      - >-
        python -m spacy_sentorder evaluate --model training/sind/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/sind/test.jsonl.gz'
        --limit ${vars.limit} --output metrics/sind.json
    no_skip: true

  - name: reports
    help: "Train on Accidents and on Earthquakes, and tell their texts from the published shuffles"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' accidents earthquakes"
      - "python -m spacy_sentorder.cli.workflow split '${vars.data}/accidents/train.jsonl.gz' corpus/accidents"
      - >-
        python -m spacy train configs/finetune.cfg --output training/accidents --gpu-id ${vars.gpu_id}
        --paths.train corpus/accidents/train.jsonl --paths.dev corpus/accidents/dev.jsonl
        --training.max_steps ${vars.steps.reports} --corpora.dev.limit 10
      - >-
        python -m spacy_sentorder calibrate training/accidents/model-last --gpu-id ${vars.gpu_id}
        corpus/accidents/dev.jsonl
      - >-
        python -m spacy_sentorder evaluate --model training/accidents/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/accidents/test.jsonl.gz'
        --task coherence --output metrics/accidents.json
      - "python -m spacy_sentorder.cli.workflow split '${vars.data}/earthquakes/train.jsonl.gz' corpus/earthquakes"
      - >-
        python -m spacy train configs/finetune.cfg --output training/earthquakes --gpu-id ${vars.gpu_id}
        --paths.train corpus/earthquakes/train.jsonl --paths.dev corpus/earthquakes/dev.jsonl
        --training.max_steps ${vars.steps.reports} --corpora.dev.limit 10
      - >-
        python -m spacy_sentorder calibrate training/earthquakes/model-last --gpu-id ${vars.gpu_id}
        corpus/earthquakes/dev.jsonl
      - >-
        python -m spacy_sentorder evaluate --model training/earthquakes/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/earthquakes/test.jsonl.gz'
        --task coherence --output metrics/earthquakes.json
    no_skip: true

  - name: news
    help: "Train the fast model on summaries of news, and score it"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' cnndm"
      - >-
        python -m spacy train configs/finetune.cfg --output training/cnndm --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/cnndm/train.jsonl.gz' --paths.dev '${vars.data}/cnndm/dev.jsonl.gz'
        --training.max_steps ${vars.steps.news} --training.eval_frequency 1000 --corpora.dev.limit 10
        --model.name fast --training.batcher.words 2000 --corpora.train.damage 0.0
      - >-
        python -m spacy_sentorder calibrate training/cnndm/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/dev.jsonl.gz' --limit 300
      - >-
        python -m spacy_sentorder evaluate --model training/cnndm/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/test.jsonl.gz'
        --task summaries --limit ${vars.limit} --output metrics/cnndm.json
    no_skip: true

  - name: chinese
    help: "Train a multilingual encoder on Chinese Wikipedia, and score it"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' wikipedia_zh"
      - >-
        python -m spacy train configs/multilingual.cfg --output training/wikipedia_zh --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/wikipedia_zh/train.jsonl.gz' --paths.dev '${vars.data}/wikipedia_zh/dev.jsonl.gz'
        --training.max_steps ${vars.steps.chinese} --training.eval_frequency 1000 --corpora.dev.limit 10
      - >-
        python -m spacy_sentorder calibrate training/wikipedia_zh/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/wikipedia_zh/dev.jsonl.gz'
      - >-
        python -m spacy_sentorder evaluate --model training/wikipedia_zh/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/wikipedia_zh/test.jsonl.gz'
        --output metrics/chinese.json
    no_skip: true

  - name: btsort
    help: "Train B-TSort on NIPS, and score it with the paper's sort and with merge sort"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/btsort.cfg --output training/btsort --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.btsort} --training.eval_frequency 200 --corpora.dev.limit 10
        --model.pair_share ${vars.pair_share}
      - >-
        python -m spacy_sentorder calibrate training/btsort/model-last --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/btsort/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/btsort.json
      - >-
        python -m spacy_sentorder evaluate --model training/btsort/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/btsort-merge.json
        --decoder merge
    no_skip: true

  - name: baon
    help: "Train and score B-AON on NIPS"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/baon.cfg --output training/baon --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.baon} --training.eval_frequency 100000 --corpora.dev.limit 10
        --training.batcher.words 800
      - >-
        python -m spacy_sentorder calibrate training/baon/model-last --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/baon/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/baon.json
    no_skip: true

  - name: aon
    help: "Train and score AON on NIPS"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/aon.cfg --output training/aon --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.aon}
        --paths.vectors '${vars.vectors}'
      - >-
        python -m spacy_sentorder calibrate training/aon/model-best --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/aon/model-best --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/aon.json
    no_skip: true

  - name: ltsort
    help: "Train and score L-TSort on NIPS"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/ltsort.cfg --output training/ltsort --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.ltsort}
        --paths.vectors '${vars.vectors}'
      - >-
        python -m spacy_sentorder calibrate training/ltsort/model-best --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/ltsort/model-best --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/ltsort.json
    no_skip: true

  - name: ltsort-sind
    help: "Train L-TSort on the dev split of SIND, and score its test split"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' sind"
      - >-
        python -m spacy train configs/ltsort.cfg --output training/ltsort-sind --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/sind/dev.jsonl.gz' --paths.dev '${vars.data}/sind/dev.jsonl.gz'
        --training.max_steps ${vars.steps.ltsort_sind} --training.eval_frequency 100000 --corpora.dev.limit 10
        --paths.vectors '${vars.vectors}'
      - >-
        python -m spacy_sentorder evaluate --model training/ltsort-sind/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/sind/test.jsonl.gz' --output metrics/papers/ltsort-sind.json
    no_skip: true

  - name: ppd
    help: "Train and score the PPD model on NIPS"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/ppd.cfg --output training/ppd --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.ppd}
        --paths.vectors '${vars.vectors}'
      - >-
        python -m spacy_sentorder calibrate training/ppd/model-best --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/ppd/model-best --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/ppd.json
    no_skip: true

  - name: ppd-reports
    help: "Train the PPD model on Accidents and on Earthquakes, and score order discrimination"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' accidents earthquakes"
      - >-
        python -m spacy train configs/ppd.cfg --output training/ppd-accidents --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/accidents/train.jsonl.gz' --paths.dev '${vars.data}/accidents/train.jsonl.gz'
        --training.max_steps 400 --training.eval_frequency 100000 --corpora.dev.limit 10
        --paths.vectors '${vars.vectors}'
        --model.quantiles 5 --model.widths [256,256] --model.dropouts [0.4,0.2]
      - >-
        python -m spacy_sentorder evaluate --model training/ppd-accidents/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/accidents/test.jsonl.gz' --output metrics/papers/ppd-accidents.json
        --task coherence
      - >-
        python -m spacy train configs/ppd.cfg --output training/ppd-earthquakes --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/earthquakes/train.jsonl.gz' --paths.dev '${vars.data}/earthquakes/train.jsonl.gz'
        --training.max_steps 200 --training.eval_frequency 100000 --corpora.dev.limit 10
        --paths.vectors '${vars.vectors}'
        --model.quantiles 10 --model.widths [256,64] --model.dropouts [0.4,0.2]
      - >-
        python -m spacy_sentorder evaluate --model training/ppd-earthquakes/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/earthquakes/test.jsonl.gz' --output metrics/papers/ppd-earthquakes.json
        --task coherence
    no_skip: true

  - name: ppd-cnndm
    help: "Train the PPD model on news, and score its summaries beside sumy's"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' cnndm"
      - >-
        python -m spacy train configs/ppd.cfg --output training/ppd-cnndm --gpu-id ${vars.gpu_id}
        --paths.train '${vars.data}/cnndm/train.jsonl.gz' --paths.dev '${vars.data}/cnndm/dev.jsonl.gz'
        --training.max_steps ${vars.steps.ppd_cnndm} --training.eval_frequency 100000 --corpora.dev.limit 10
        --paths.vectors '${vars.vectors}'
        --model.quantiles 10 --model.widths [512,64] --model.dropouts [0.4,0.2]
      - >-
        python -m spacy_sentorder calibrate training/ppd-cnndm/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/dev.jsonl.gz' --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/ppd-cnndm/model-last --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/test.jsonl.gz' --output metrics/papers/ppd-cnndm.json
        --task summaries --peers --limit ${vars.articles}
    no_skip: true

  - name: listener
    help: "Train and score both components on a shared transformer"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy train configs/listener.cfg --output training/listener --gpu-id ${vars.gpu_id}
        --paths.train corpus/nips/train.jsonl --paths.dev corpus/nips/dev.jsonl
        --training.max_steps ${vars.steps.listener}
      - >-
        python -m spacy_sentorder calibrate training/listener/model-best --gpu-id ${vars.gpu_id}
        corpus/nips/dev.jsonl --limit 100
      - >-
        python -m spacy_sentorder evaluate --model training/listener/model-best --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/listener.json
    no_skip: true

  - name: papers-base
    help: "Score our own model on the papers' test sets"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402 sind accidents earthquakes cnndm"
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/nips402/test.jsonl.gz' --output metrics/papers/base.json
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/sind/test.jsonl.gz' --output metrics/papers/base-sind.json
        --limit ${vars.limit}
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/accidents/test.jsonl.gz' --output metrics/papers/base-accidents.json
        --task coherence
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/earthquakes/test.jsonl.gz' --output metrics/papers/base-earthquakes.json
        --task coherence
      - >-
        python -m spacy_sentorder evaluate --model '${vars.model}' --gpu-id ${vars.gpu_id}
        '${vars.data}/cnndm/test.jsonl.gz' --output metrics/papers/base-cnndm.json
        --task summaries --limit ${vars.articles}
    no_skip: true

  - name: leak
    help: "Decode a B-TSort run's logits with and without the leak in the published code"
    script:
      - "python -m spacy_sentorder.cli.workflow verify '${vars.data}' nips402"
      - >-
        python -m spacy_sentorder.cli.workflow redecode '${vars.data}/nips402/raw/test_results.tsv'
        --output metrics/papers/leak.json
    no_skip: true

  - name: tables
    help: "Write the published and measured figures as Markdown"
    script:
      - "python -m spacy_sentorder.cli.workflow tables metrics/papers metrics/papers.md"
    no_skip: true
