# The segmentation paper's Figure 3 at a small scale: the number of candidates, α and λ, one at a time.
# Its settings are those of mrt-screening.yaml, so the two share their NLL weights and span scores.
model: segmenter
seeds: [1]
corpora: {udc: all}
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 2, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 1000, int8_tolerance: null}
  noise.seed: 1
  predictor: {seed: 1, frozen_layers: 9, epochs: 1, budget: 30000}
  spans: {sentences: 1000, max_length: 16}
  mrt:
    {keep: mrt, risk: predictor, candidates: 10, alpha: 0.5, lambda: 0.1, nll_weight: 0, epochs: 2,
     learning_rate: 1.0e-5, batch_tokens: 300, evaluations: 1}
variants:
  paper:
  candidates-5: {mrt.candidates: 5}
  candidates-20: {mrt.candidates: 20}
  alpha-0.1: {mrt.alpha: 0.1}
  alpha-1: {mrt.alpha: 1}
  lambda-0: {mrt.lambda: 0}
  lambda-1: {mrt.lambda: 1}
