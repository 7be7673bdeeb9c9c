# The segmentation paper's Table 10 at a small scale: the same segmenter from random weights.
# The first variant shares its weights with mrt-screening.yaml.
model: segmenter
seeds: [1]
corpora: {udc: all}
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 2, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  mrt.keep: nll
  predictor: {seed: 1, layers: 1, budget: 100, dev_size: 100}
variants:
  pretrained:
  from-scratch: {segmenter.pretrained: false}
