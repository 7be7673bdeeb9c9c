# The frozen recipe, which won in headline-screening.yaml: one model at full depth for each corpus.
model: segmenter
seeds: [1, 2, 3]
corpora: [{udc: all}, {zx: all}]
settings:
  profile: cpu
  keep_overlap: true
  segmenter:
    {layers: null, frozen_layers: 3, epochs: 2, budget: null, learning_rate: 8.0e-5, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  mrt.keep: nll
  predictor: {seed: 1, layers: 1, budget: 100, dev_size: 100}
variants:
  best:
