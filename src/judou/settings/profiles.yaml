# A profile sets sizes and budgets over `common`.
common:
  seed: 13
  precision: auto
  default_criterion: default
  keep_overlap: false
  update: false
  noise: {rate: 0, seed: null}
  gate: {automatic: true, confidence: 0.95, margin: 0.7}
  segmenter:
    <<: &fit {warmup: 0.1, weight_decay: 0.01, clip: 1}
    encoder: &chinese google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea
    pretrained: true
    layers: null
    frozen_layers: 0
    window: 128
    head_learning_rate: 1.0e-3
    int8_tolerance: 0.2
  predictor:
    <<: *fit
    encoder: *chinese
    pretrained: true
    seed: null
    layers: null
    window: 128
    mask_count: 2
    learning_rate: 2.0e-5
  mrt:
    <<: *fit
    candidates: 10
    alpha: 0.5
    lambda: 0.1
    risk: predictor
    nll_weight: 1
    keep: better
  adaptation:
    <<: *fit
    method: none
    corpora: []
    budget: 100000
    cohesion: 0.7
    always: false
    epochs: 2
    learning_rate: 5.0e-5
    batch_tokens: 600
    evaluations: 1
  student:
    <<: *fit
    open_words: true
    ngrams: 200000
    dropout: 0.4
    weight_decay: 0.3
    temperature: 2
    gold_share: 0.15
    learning_rate: 1.0e-2
    evaluations: 2
    dev_size: 50000
  punctuator:
    <<: *fit
    encoder: FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    layers: null
    window: 128
    pretrained: true
    head: linear
    head_learning_rate: 1.0e-3
    mark_biases: [0, 0.5, 1, 1.5]
    int8_tolerance: 0.5
  fast_punctuator:
    <<: *fit
    warmup: 0.05
    learning_rate: 5.0e-3
    syllables: 16000
    pairs: 200000
    dropout: 0.3
    repeats: 4
    end_on: []
    mark_biases: [0, 0.5, 0.75, 1, 1.25, 1.5]
    evaluations: 3
    dev_size: 50000
  notify:
    url: null
  cluster:
    host: null
    namespace: kubeflow
    service_account: pipeline-runner
    image: null
    remote: null
    s3_endpoint: null
    tracking_uri: null
    secrets: [judou/AWS_ACCESS_KEY_ID, judou/AWS_SECRET_ACCESS_KEY]
    notify_secret: judou/JUDOU_NOTIFY_URL
    gpu: true
    accelerator: nvidia.com/gpu
    gpus: 1
    shards: 1
    selector: judou/pool=gpu
    toleration: nvidia.com/gpu
    retries: 3
    hours: 6
    training_hours: 24
    run_hours: 120
    cache_generation: 0
    cpus: 2
    memory: 8Gi
    training_cpus: 6
    training_memory: 22Gi
    encoder_mirror: null
    encoder_volume: null

quick:
  gate: {floor: {segment: 60, fast: 55, punctuate: 10, fast_punctuate: 10}}
  segmenter: {layers: 3, epochs: 2, learning_rate: 1.5e-4, batch_tokens: 300, budget: 20000, evaluations: 2, dev_size: 3000}
  predictor: {frozen_layers: 10, epochs: 1, batch_tokens: 500, budget: 5000, evaluations: 1, dev_size: 1500}
  spans: {sentences: 24, max_length: 16}
  mrt: {epochs: 2, learning_rate: 5.0e-6, batch_tokens: 150, evaluations: 2}
  label: {budget: 30000}
  student: {epochs: 15, batch_tokens: 1000}
  punctuator:
    {layers: 8, frozen_layers: 4, epochs: 2, learning_rate: 2.0e-4, batch_tokens: 260, budget: 16000,
     evaluations: 2, dev_size: 2500}
  fast_punctuator: {epochs: 6, batch_tokens: 1000}

cpu:
  gate: {floor: {segment: 75, fast: 60, punctuate: 20, fast_punctuate: 15}}
  segmenter:
    {layers: 8, frozen_layers: 2, epochs: 2, learning_rate: 1.0e-4, batch_tokens: 600, budget: 200000, evaluations: 2,
     dev_size: 20000}
  predictor: {frozen_layers: 9, epochs: 1, batch_tokens: 1000, budget: 30000, evaluations: 1, dev_size: 6000}
  spans: {sentences: 100, max_length: 20}
  mrt: {epochs: 2, learning_rate: 3.0e-6, batch_tokens: 300, evaluations: 2}
  label: {budget: 3000000}
  student: {epochs: 8, batch_tokens: 2500, gold_share: 0.25}
  punctuator:
    {frozen_layers: 2, epochs: 5, learning_rate: 1.0e-4, batch_tokens: 520, budget: 300000,
     evaluations: 2, dev_size: 15000}
  fast_punctuator: {epochs: 4, batch_tokens: 8000}

# 3,000 subwords stand for the segmentation paper's 64 sentences.
paper:
  gate: {floor: {segment: 85, fast: 70, punctuate: 30, fast_punctuate: 20}}
  segmenter:
    {window: 256, epochs: 10, learning_rate: 2.0e-5, head_learning_rate: 2.0e-5, batch_tokens: 3000, budget: null,
     evaluations: 10, dev_size: null}
  predictor: {window: 256, frozen_layers: 0, epochs: 10, batch_tokens: 3000, budget: null, evaluations: 10, dev_size: null}
  spans: {sentences: null, max_length: 256}
  mrt: {nll_weight: 0, epochs: 5, learning_rate: 2.0e-5, batch_tokens: 3000, evaluations: 5}
  label: {budget: 20000000}
  student: {epochs: 8, batch_tokens: 8000}
  punctuator:
    {window: 192, frozen_layers: 0, epochs: 15, learning_rate: 5.0e-5, head_learning_rate: 5.0e-5, batch_tokens: 6000,
     mark_biases: [0], budget: null, evaluations: 15, dev_size: null}
  fast_punctuator: {epochs: 6, batch_tokens: 8000}
