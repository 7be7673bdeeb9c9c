# The linear head at length, with and without news as extra text. Both take the same steps, and the novels' dev decides.
model: punctuator
seeds: [1]
settings:
  profile: cpu
  punctuator:
    {head: linear, frozen_layers: 6, epochs: 3, budget: 287000, learning_rate: 1.0e-4, batch_tokens: 520,
     evaluations: 1, dev_size: null}
variants:
  novels:
    corpora: {novels-small: all, vietnews: {test: all}, vtb: {test: all}}
  with-vietnews:
    corpora: {novels-small: all, vietnews: {train: 1000000, test: all}, vtb: {test: all}}
frozen: [novels]
