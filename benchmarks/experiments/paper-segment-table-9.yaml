# The segmentation paper's Table 9, in the column predictor_accuracy. It needs a GPU.
# Only the predictor is measured, so the other stages do next to nothing.
model: segmenter
seeds: [1, 2, 3]
corpora: {msra: all, pku: all, as: all, cityu: all}
settings:
  profile: paper
  segmenter: {layers: 1, epochs: 1, evaluations: 1, budget: 10000}
  mrt.keep: nll
grid:
  predictor.mask_count: [2, 3, 4, 5]
