format_version: 1
files:
- name: affairs.txt
  split: train
  format: words
  encoding: utf-8
- name: medicine.txt
  split: train
  format: words
  encoding: utf-8
- name: names.txt
  split: train
  format: words
  encoding: utf-8
- name: reviews.txt
  split: train
  format: words
  encoding: utf-8
- name: stories.txt
  split: train
  format: words
  encoding: utf-8
- name: technology.txt
  split: train
  format: words
  encoding: utf-8
holdout:
  dev: 0.1
  test: 0.1
criterion: starter
source: 'judou''s starter data: model-written and model-labelled.'
terms: MIT
starter: true
dev_from_train: false
