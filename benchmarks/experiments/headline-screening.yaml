# What the headline's recipe is chosen from, at full depth: one model for both corpora, or one each.
model: segmenter
seeds: [1]
settings:
  profile: cpu
  keep_overlap: true
  segmenter:
    {layers: null, frozen_layers: 3, epochs: 2, budget: null, learning_rate: 8.0e-5, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  mrt.keep: nll
  predictor: {seed: 1, layers: 1, budget: 100, dev_size: 100}
variants:
  joint: {corpora: {udc: all, zx: all}}
  one-each: {corpora: [{zx: all}, {udc: all}]}
