# Several criteria in one model, against one model each.
model: segmenter
seeds: [1]
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 2, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  mrt.keep: nll
  predictor: {seed: 1, layers: 1, budget: 100, dev_size: 100}
variants:
  one-each:
    corpora: [{udc: all}, {zx: all}, {ctb6: &ctb6 {train: 156000, dev: 30000, test: all}}]
  joint:
    corpora: {udc: all, zx: all, ctb6: *ctb6}
frozen: [one-each, joint]
