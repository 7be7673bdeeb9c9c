# One model of People's Daily adapts to the raw halves of three other domains, and is scored on the rest of each.
model: segmenter
seeds: [1]
corpora:
  peoples-daily: {train: 400000, dev: 10000}
  fiction: &cut {cut: {raw: 50, dev: 15, test: 35}}
  dermatology: *cut
  patents: *cut
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 1, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 5000, int8_tolerance: null}
  predictor: {seed: 1, budget: 10000, dev_size: 1500}
  spans: {sentences: 1000, max_length: 16}
  mrt: {keep: nll, nll_weight: 0, learning_rate: 1.0e-5, evaluations: 1}
  adaptation.always: true
variants:
  before:
  new-words: {adaptation.method: self-training}
  mrt: {adaptation.method: mrt}
  self-training: {adaptation: {method: self-training, cohesion: null}}
frozen: [before, new-words, mrt, self-training]
