# The papers' test F1, which results_page.py adds as rows under the test table of the experiment that is named.
headline: # The segmentation paper's Tables 5 and 6.
  the paper, NLL, one corpus: {udc: 97.23, zx: 96.49}
  the paper, MRT, one corpus: {udc: 97.74, zx: 96.82}
  the paper, MRT, nine corpora: {udc: 98.25, zx: 97.08}
