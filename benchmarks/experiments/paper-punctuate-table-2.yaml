# The punctuation paper's Table 2: three encoders and four heads on Novels. It needs a GPU.
# The paper's figures compare with the gold_cuts rows.
model: punctuator
seeds: [1, 2, 3]
corpora: {vi-novels: all}
settings: {profile: paper, keep_overlap: true}
variants:
  xlm-r:
  mbert: {punctuator.encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8}
  vielectra: {punctuator.encoder: FPTAI/velectra-base-discriminator-cased}
grid:
  punctuator.head: [linear, crf, bilstm, bilstm-crf]
frozen: [xlm-r, mbert, vielectra]
