# The segmentation paper's Table 7: a tenth of the training sentences have random tags. It needs a GPU.
model: segmenter
seeds: [1, 2, 3]
corpora:
  [{msra: all}, {pku: all}, {as: all}, {cityu: all}, {ctb6: all}, {sxu: all}, {cnc: all}, {udc: all}, {zx: all}]
settings: {profile: paper, keep_overlap: true, noise.rate: 0.1}
variants:
  nll: {mrt.keep: nll}
  mrt: {mrt.keep: mrt}
frozen: [nll, mrt]
