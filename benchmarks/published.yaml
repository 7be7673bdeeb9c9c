# The papers' figures, under the name of the experiment file that repeats each table, by its variants and corpora.
tables:
  paper-segment-table-5:
    nll: {msra: 96.91, pku: 95.34, as: 96.47, cityu: 97.10, ctb6: 97.27, sxu: 96.40, cnc: 96.66, udc: 97.23, zx: 96.49}
    mrt: {msra: 98.12, pku: 96.24, as: 97.30, cityu: 97.83, ctb6: 97.45, sxu: 96.97, cnc: 97.25, udc: 97.74, zx: 96.82}
  paper-segment-table-6:
    nll: {msra: 97.22, pku: 96.06, as: 97.07, cityu: 97.39, ctb6: 97.36, sxu: 96.81, cnc: 96.71, udc: 97.48, zx: 96.60}
    mrt: {msra: 98.19, pku: 96.32, as: 97.43, cityu: 97.80, ctb6: 97.66, sxu: 97.03, cnc: 97.34, udc: 98.25, zx: 97.08}
  paper-segment-table-7:
    nll: {msra: 96.78, pku: 95.20, as: 96.28, cityu: 97.01, ctb6: 97.14, sxu: 96.24, cnc: 96.51, udc: 97.11, zx: 96.30}
    mrt: {msra: 97.93, pku: 96.18, as: 97.12, cityu: 97.68, ctb6: 97.32, sxu: 96.83, cnc: 97.12, udc: 97.63, zx: 96.67}
  paper-segment-table-8:
    nll: {finance: 95.87, literature: 95.57, medicine: 94.66}
    mrt: {finance: 95.93, literature: 95.96, medicine: 95.08}
  paper-segment-table-9:
    predictor.mask_count=2: {sighan-2005: 33.60}
    predictor.mask_count=3: {sighan-2005: 21.93}
    predictor.mask_count=4: {sighan-2005: 22.12}
    predictor.mask_count=5: {sighan-2005: 22.19}
  paper-segment-table-10:
    pretrained: {msra: 98.12, as: 97.30, ctb6: 97.45, cnc: 97.25}
    from-scratch: {msra: 97.34, as: 96.41, ctb6: 96.10, cnc: 95.75}
  paper-punctuate-table-2:
    mbert punctuator.head=linear: {vi-novels: 62.53}
    mbert punctuator.head=crf: {vi-novels: 62.62}
    mbert punctuator.head=bilstm: {vi-novels: 62.54}
    mbert punctuator.head=bilstm-crf: {vi-novels: 62.67}
    xlm-r punctuator.head=linear: {vi-novels: 69.08}
    xlm-r punctuator.head=crf: {vi-novels: 69.15}
    xlm-r punctuator.head=bilstm: {vi-novels: 69.01}
    xlm-r punctuator.head=bilstm-crf: {vi-novels: 69.23}
    vielectra punctuator.head=linear: {vi-novels: 71.64}
    vielectra punctuator.head=crf: {vi-novels: 71.97}
    vielectra punctuator.head=bilstm: {vi-novels: 71.17}
    vielectra punctuator.head=bilstm-crf: {vi-novels: 71.55}
  paper-punctuate-table-3:
    mbert punctuator.head=linear: {vi-news: 76.16}
    mbert punctuator.head=crf: {vi-news: 76.06}
    mbert punctuator.head=bilstm: {vi-news: 76.17}
    mbert punctuator.head=bilstm-crf: {vi-news: 76.19}
    xlm-r punctuator.head=linear: {vi-news: 79.42}
    xlm-r punctuator.head=crf: {vi-news: 79.42}
    xlm-r punctuator.head=bilstm: {vi-news: 79.57}
    xlm-r punctuator.head=bilstm-crf: {vi-news: 79.54}
    vielectra punctuator.head=linear: {vi-news: 80.96}
    vielectra punctuator.head=crf: {vi-news: 80.94}
    vielectra punctuator.head=bilstm: {vi-news: 80.95}
    vielectra punctuator.head=bilstm-crf: {vi-news: 80.98}

# What could not be had. Every other cell lacks only a GPU.
lacking:
  corpus: [msra, pku, as, cityu, cnc, finance, literature, medicine, sighan-2005, vi-novels, vi-news, paper-segment-table-6]
  encoder: [vielectra]

# Where a table lacks our corpus, the one of the paper's that is shown in its place.
stands_for: {novels-small: vi-novels, udc: sighan-2005}

# The published row that each measured variant is shown beside.
beside:
  headline: {best: [paper-segment-table-6, mrt]}
  mrt-screening: &with-and-without-noise
    nll noise.rate=0: [paper-segment-table-5, nll]
    paper noise.rate=0: [paper-segment-table-5, mrt]
    nll noise.rate=0.1: [paper-segment-table-7, nll]
    paper noise.rate=0.1: [paper-segment-table-7, mrt]
  mrt-finalists: *with-and-without-noise
  mrt-ablations: {paper: [paper-segment-table-5, mrt]}
  mask-count:
    predictor.mask_count=2: [paper-segment-table-9, predictor.mask_count=2]
    predictor.mask_count=3: [paper-segment-table-9, predictor.mask_count=3]
    predictor.mask_count=4: [paper-segment-table-9, predictor.mask_count=4]
    predictor.mask_count=5: [paper-segment-table-9, predictor.mask_count=5]
  criteria: {one-each: [paper-segment-table-5, nll], joint: [paper-segment-table-6, nll]}
  punctuation-heads:
    linear punctuator.learning_rate=0.0001/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=linear]
    crf punctuator.learning_rate=0.0001/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=crf]
    bilstm punctuator.learning_rate=0.0001/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=bilstm]
    bilstm-crf punctuator.learning_rate=0.0001/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=bilstm-crf]
    mbert punctuator.learning_rate=0.0001/gold_cuts: [paper-punctuate-table-2, mbert punctuator.head=linear]
  punctuation:
    novels/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=linear]
    bilstm/gold_cuts: [paper-punctuate-table-2, xlm-r punctuator.head=bilstm]
