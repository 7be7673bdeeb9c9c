format_version: 1
files:
- name: text.txt
  split: test
  format: words
  encoding: utf-8
holdout:
  dev: 0
  test: 0
criterion: starter
source: 'judou''s starter data: model-written and model-labelled.'
terms: MIT
starter: true
dev_from_train: false
