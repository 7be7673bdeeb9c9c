# The punctuation paper's four heads on XLM-R, and mBERT with the linear head. Each gets the same two learning rates.
model: punctuator
seeds: [1]
corpora: {novels-small: {train: 40000, dev: 20000}}
settings:
  profile: cpu
  punctuator: {frozen_layers: 6, epochs: 2, budget: null, batch_tokens: 520, evaluations: 1, dev_size: 5000}
grid:
  punctuator.learning_rate: [1.0e-4, 2.0e-4]
variants:
  linear: {punctuator.head: linear}
  crf: {punctuator.head: crf}
  bilstm: {punctuator.head: bilstm}
  bilstm-crf: {punctuator.head: bilstm-crf}
  mbert:
    punctuator: {head: linear, encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8}
