# The segmentation paper's Table 9 at a small scale, in the column predictor_accuracy.
# Only the predictor is measured, so the other stages do next to nothing.
model: segmenter
seeds: [1]
corpora: {udc: all}
settings:
  profile: cpu
  segmenter: {layers: 1, frozen_layers: 0, epochs: 1, evaluations: 1, budget: 2000, dev_size: 500, int8_tolerance: null}
  predictor: {frozen_layers: 9, epochs: 1, budget: 30000, dev_size: null}
  mrt.keep: nll
grid:
  predictor.mask_count: [2, 3, 4, 5]
