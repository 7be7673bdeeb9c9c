format_version: 1
files:
- name: reports.txt
  split: train
  format: text
  encoding: utf-8
- name: stories.txt
  split: train
  format: text
  encoding: utf-8
- name: talk.txt
  split: train
  format: text
  encoding: utf-8
holdout:
  dev: 0.1
  test: 0.1
criterion: starter
source: 'judou''s starter data: model-written and model-labelled.'
terms: MIT
starter: true
dev_from_train: false
