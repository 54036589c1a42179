title: "spacy-hepara"
description: "Builds the Hebrew pipeline from public data, measures it and packages it."

vars:
  # Paths may hold no spaces: Windows would keep any quotes around them.
  # "assets" downloads the public data into that folder. Any other folder of the same layout is only read.
  data: "assets"
  work: "work"
  # The share of the data and of the training steps to use. 0.01 runs every step in a few minutes.
  size: 1.0
  # The GPU to train on; -1 is none.
  gpu_id: -1
  # The parser follows the first one's conventions. Without htb, no non-commercial treebank is used.
  treebanks: "wiki,knesset,htb"
  teacher: "sentence-transformers/LaBSE"

workflows:
  all:
    - fetch
    - prepare
    - segmenter
    - ranking
    - vectors
    - parsers
    - syntax
    - encoder
    - paraphrase
    - assemble
    - evaluate
    - package
  judge:
    - fetch
    - prepare
    - start-from-bundle
    - paraphrase
    - assemble
    - evaluate
  thesis:
    - fetch
    - prepare
    - segmenter
    - ranking
    - vectors
    - parsers
    - syntax
    - encoder
    - thesis-tagging
    - thesis-text
    - thesis-systems

commands:
  - name: fetch
    help: "Download the public data, or check a local folder"
    script:
      - "python -m spacy_hepara.training fetch ${vars.data} --size ${vars.size}"

  - name: prepare
    help: "Convert the treebanks, gather the raw text and join our labels to their headlines"
    script:
      - "python -m spacy_hepara.training prepare ${vars.data} ${vars.work} --treebanks ${vars.treebanks} --size ${vars.size}"
    deps: ["${vars.data}/treebank", "${vars.data}/text", "${vars.data}/headlines", "assets/labels", "assets/pairs", "assets/clusters"]
    outputs: ["${vars.work}/corpus/raw.txt", "${vars.work}/corpus/train", "${vars.work}/corpus/treebank-train.spacy"]

  - name: segmenter
    help: "Train hepara_segmenter"
    script:
      - "python -m spacy_hepara.training train configs/segmenter.cfg ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/segmenter.cfg", "${vars.work}/corpus/treebank-train.spacy", "${vars.work}/corpus/word-counts.json"]
    outputs: ["${vars.work}/segmenter/model-best"]

  - name: ranking
    help: "Segment the raw text and train word vectors on it with the ranking loss, while the teacher embeds its words"
    script:
      - "python -m spacy_hepara.training segment-text ${vars.work}"
      - "python -m spacy_hepara.training together rank-words ${vars.work} + ask-teacher ${vars.data} ${vars.work} --teacher ${vars.teacher} --size ${vars.size}"
    deps: ["${vars.work}/segmenter/model-best", "${vars.work}/corpus/raw.txt"]
    outputs: ["${vars.work}/vectors/ranking.npz"]

  - name: vectors
    help: "Blend those vectors with the teacher's and the word lists, and fit the n-gram table"
    script:
      # Asks only for the words that the lists have gained since.
      - "python -m spacy_hepara.training ask-teacher ${vars.data} ${vars.work} --teacher ${vars.teacher} --size ${vars.size}"
      - "python -m spacy_hepara.training build-table ${vars.data} ${vars.work} --size ${vars.size}"
    deps: ["${vars.work}/vectors/ranking.npz", "${vars.data}/lexical", "spacy_hepara/hebrew/data"]
    outputs: ["${vars.work}/vectors/table"]

  - name: parsers
    help: "Train a teacher parser and, if the data folder has a treebank for it, hepara_constituency"
    script:
      - "python -m spacy_hepara.training together train configs/syntax-teacher.cfg ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id} + constituency ${vars.data} ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/syntax-teacher.cfg", "configs/constituency.cfg", "${vars.data}/", "${vars.work}/vectors/table", "${vars.work}/corpus/treebank-train.spacy"]
    outputs: ["${vars.work}/syntax-teacher/model-best", "${vars.work}/constituency/model-best"]

  - name: syntax
    help: "Let the teacher parse the sentences that lack trees, and train hepara_syntax"
    script:
      - "python -m spacy_hepara.training parse-treebank ${vars.work}"
      - "python -m spacy_hepara.training train configs/syntax.cfg ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/syntax.cfg", "${vars.work}/syntax-teacher/model-best"]
    outputs: ["${vars.work}/syntax/model-best"]

  - name: constituency
    help: "Train hepara_constituency alone"
    script:
      - "python -m spacy_hepara.training constituency ${vars.data} ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/constituency.cfg", "${vars.data}/", "${vars.work}/vectors/table"]
    outputs: ["${vars.work}/constituency/model-best"]

  - name: encoder
    help: "Parse raw text and train hepara_encoder on it"
    script:
      - "python -m spacy_hepara.training parse-text ${vars.work} --size ${vars.size}"
      - "python -m spacy_hepara.training train configs/encoder.cfg ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/encoder.cfg", "${vars.work}/syntax/model-best", "${vars.work}/segmenter/model-best"]
    outputs: ["${vars.work}/encoder/model-best"]

  - name: start-from-bundle
    help: "Take every component but the judge from the bundle"
    script:
      - "python -m spacy_hepara.training start-from-bundle ${vars.work}"
    outputs: ["${vars.work}/encoder/model-best"]

  - name: paraphrase
    help: "Make further pairs and train hepara_paraphrase"
    script:
      - "python -m spacy_hepara.training augment ${vars.data} ${vars.work} --size ${vars.size}"
      - "python -m spacy_hepara.training train configs/paraphrase.cfg ${vars.work} --size ${vars.size} --gpu-id ${vars.gpu_id}"
    deps: ["configs/paraphrase.cfg", "${vars.work}/encoder/model-best", "${vars.work}/corpus/train", "assets/graded", "spacy_hepara/hebrew/data"]
    outputs: ["${vars.work}/paraphrase/model-best"]

  - name: assemble
    help: "Put the components together"
    script:
      - "python -m spacy_hepara.training assemble ${vars.work} --treebanks ${vars.treebanks}"

  - name: evaluate
    help: "Measure the pipeline on the test sets"
    script:
      - "python -m spacy_hepara.training evaluate ${vars.data} ${vars.work} --treebanks ${vars.treebanks}"
    deps: ["${vars.work}/pipeline"]
    outputs: ["${vars.work}/metrics.json"]

  - name: package
    help: "Build a wheel of the pipeline, and try it"
    script:
      - "python -m spacy package ${vars.work}/pipeline ${vars.work}/packages --build wheel --force"
      - "python -m spacy_hepara.training smoke-test ${vars.work}"
    deps: ["${vars.work}/pipeline"]
    outputs: ["${vars.work}/packages"]

  - name: bundle
    help: "Copy the pipeline into spacy_hepara/bundled"
    script:
      - "python -m spacy_hepara.training bundle ${vars.work}"

  - name: thesis-tagging
    help: "Measure what each kind of word vectors does for a CRF tagger"
    script:
      - "python -m spacy_hepara.training tagging ${vars.data} ${vars.work} --size ${vars.size}"
    deps: ["${vars.work}/vectors/table"]
    outputs: ["${vars.work}/tagging.json"]

  - name: thesis-text
    help: "Parse the thesis's 150,000 sentences"
    script:
      - "python -m spacy_hepara.training parse-text ${vars.work} --sentences 150000 --name thesis --size ${vars.size}"
    deps: ["${vars.work}/syntax/model-best", "${vars.work}/segmenter/model-best"]
    outputs: ["${vars.work}/corpus/thesis-train.spacy"]

  - name: thesis-systems
    help: "Train and measure the thesis's system and Socher's on the headline pairs"
    script:
      - "python -m spacy_hepara.training thesis ${vars.work} --size ${vars.size}"
    deps: ["configs/thesis-encoder.cfg", "configs/thesis.cfg", "configs/socher.cfg", "${vars.work}/corpus/thesis-train.spacy"]
    outputs: ["${vars.work}/thesis.json"]

  - name: english
    help: "Train and measure Socher's system and our matcher on English MSRP"
    script:
      - "python -m spacy_hepara.training english ${vars.data} ${vars.work} --size ${vars.size}"
    deps: ["configs/english-encoder.cfg", "configs/english.cfg", "configs/english-socher.cfg"]
    outputs: ["${vars.work}/english.json"]
