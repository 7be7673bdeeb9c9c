# The segmentation paper's Table 8: a PKU model on other domains. It needs a GPU.
# The paper's SIGHAN 2010 sets are not public, so three others stand in for them.
model: segmenter
seeds: [1, 2, 3]
corpora: {pku: all, fiction: all, dermatology: all, patents: all}
settings: {profile: paper, keep_overlap: true}
variants:
  nll: {mrt.keep: nll}
  mrt: {mrt.keep: mrt}
frozen: [nll, mrt]
