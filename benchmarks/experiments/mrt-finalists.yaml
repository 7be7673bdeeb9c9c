# The finalists of mrt-screening.yaml, with its settings, over three seeds and on ZX too.
model: segmenter
seeds: [1, 2, 3]
corpora: [{udc: all}, {zx: all}]
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 2, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  noise.seed: 1
  predictor: {seed: 1, frozen_layers: 9, epochs: 1, budget: 30000}
  spans: {sentences: 1000, max_length: 16}
  mrt:
    {keep: mrt, risk: predictor, candidates: 10, alpha: 0.5, lambda: 0.1, nll_weight: 0, epochs: 2,
     learning_rate: 1.0e-5, batch_tokens: 300, evaluations: 1}
grid:
  noise.rate: [0, 0.1]
variants:
  nll: {mrt.keep: nll}
  shuffled: {mrt.risk: shuffled}
  paper:
  paper-nll: {mrt.nll_weight: 1}
frozen: [nll, shuffled, paper, paper-nll]
