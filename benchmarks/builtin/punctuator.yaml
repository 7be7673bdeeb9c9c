# The settings that make builtin:punctuator. benchmarks/builtin/rebuild_punctuator.py adds the data and runs them.
format_version: 1
profile: cpu
precision: fp32
fast_punctuator: {epochs: 2, dropout: 0.15, end_on: [dialogue, news], evaluations: 1, dev_size: 20000}
