# The settings that make builtin:segmenter. benchmarks/builtin/rebuild.py adds the data and runs them.
format_version: 1
profile: cpu
default_criterion: starter
precision: fp32
segmenter: {layers: 8, frozen_layers: 2, epochs: 2, batch_tokens: 400, evaluations: 1, dev_size: 2500}
mrt: {keep: nll}
label: {budget: 600000}
student:
  open_words: false  # the lists come from the folder, and not from the model that is being replaced
  batch_tokens: 2500
  gold_share: 0.25
