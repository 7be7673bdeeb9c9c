# The model and cuts of adaptation.yaml, adapted as the profiles do it: to one domain, whose dev chooses the weights,
# or by MRT with its NLL term, beside a control whose risks are shuffled.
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
  mrt: {keep: nll, nll_weight: 1, learning_rate: 1.0e-5, evaluations: 1}
variants:
  before:
  to-fiction: {adaptation: {method: self-training, corpora: [fiction]}}
  to-dermatology: {adaptation: {method: self-training, corpora: [dermatology]}}
  to-patents: {adaptation: {method: self-training, corpora: [patents]}}
  mrt-nll: {adaptation: {method: mrt, always: true}}
  shuffled-nll: {adaptation: {method: mrt, always: true}, mrt.risk: shuffled}
frozen: [before, to-fiction, to-dermatology, to-patents, mrt-nll, shuffled-nll]
