# The segmentation paper's Figure 3: the number of candidates, α and λ, one at a time. It needs a GPU.
model: segmenter
seeds: [1, 2, 3]
corpora: [{ctb6: all}, {cnc: all}, {udc: all}]
settings: {profile: paper, keep_overlap: true, mrt.keep: mrt}
variants:
  paper:
  candidates-5: {mrt.candidates: 5}
  candidates-20: {mrt.candidates: 20}
  alpha-0.1: {mrt.alpha: 0.1}
  alpha-1: {mrt.alpha: 1}
  lambda-0: {mrt.lambda: 0}
  lambda-1: {mrt.lambda: 1}
