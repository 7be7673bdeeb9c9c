# One model of People's Daily, scored on the whole of three other domains. Its recipe is that of adaptation.yaml.
model: segmenter
seeds: [1]
corpora:
  peoples-daily: {train: 400000, dev: 10000}
  fiction: all
  dermatology: all
  patents: all
settings:
  profile: cpu
  segmenter:
    {layers: 3, frozen_layers: 0, epochs: 1, budget: null, learning_rate: 1.5e-4, batch_tokens: 600, evaluations: 1,
     dev_size: 5000, int8_tolerance: null}
  mrt.keep: nll
  predictor: {seed: 1, layers: 1, budget: 100, dev_size: 100}
variants:
  peoples-daily:
