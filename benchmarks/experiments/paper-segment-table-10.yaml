# The segmentation paper's Table 10: the segmenter without pretraining. It needs a GPU.
model: segmenter
seeds: [1, 2, 3]
corpora: [{msra: all}, {as: all}, {ctb6: all}, {cnc: all}]
settings: {profile: paper, keep_overlap: true, mrt.keep: mrt}
variants:
  pretrained:
  from-scratch: {segmenter.pretrained: false}
frozen: [pretrained, from-scratch]
