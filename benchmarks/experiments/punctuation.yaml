# At length: the linear head, the same with news as extra text, and the BiLSTM. The novels' dev decides.
model: punctuator
seeds: [1]
settings:
  profile: cpu
  punctuator:
    {head: linear, frozen_layers: 6, epochs: 3, budget: 287000, learning_rate: 1.0e-4, batch_tokens: 520,
     evaluations: 1, dev_size: null}
variants:
  novels:
    corpora: &novels {novels-small: all, vietnews: {test: all}, vtb: {test: all}}
  with-vietnews:
    corpora: {novels-small: all, vietnews: {train: 1000000, test: all}, vtb: {test: all}}
  bilstm:
    corpora: *novels
    punctuator: {head: bilstm, budget: 300000, evaluations: 2, dev_size: 15000}
frozen: [novels, bilstm]
