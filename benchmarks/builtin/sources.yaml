# The open text of the built-in models, by its file's name. The model card repeats each credit.
text:
  commonvoice: {source: Mozilla Common Voice., terms: CC0}
  dialogue-crosswoz: {source: "CrossWOZ (Zhu et al. 2020, Tsinghua CoAI).", terms: Apache-2.0}
  dialogue-kdconv: {source: "KdConv (Zhou et al. 2020, Tsinghua CoAI).", terms: Apache-2.0}
  gov-reports: {source: The 2026 work reports of 31 provincial governments., terms: "official texts, which we take to be outside copyright"}
  law-national: {source: "National laws of the PRC, by way of LawRefBook.", terms: "official texts, outside copyright"}
  lit-luxun: {source: The works of 鲁迅., terms: public domain}
  recipes: {source: HowToCook's contributors., terms: Unlicense}
  tatoeba: {source: The contributors of tatoeba.org., terms: CC BY 2.0 FR}
  textbook-d2l: {source: "Dive into Deep Learning (Zhang, Lipton, Li and Smola).", terms: Apache-2.0}
  wiki-cmrc2018: {source: CMRC 2018 (Cui et al. 2019) and Wikipedia's contributors., terms: CC BY-SA 4.0}
  wiki-drcd-t2s: {source: DRCD (Delta Research Center) and Wikipedia's contributors., terms: CC BY-SA 3.0}
  xquad: {source: "XQuAD (Artetxe et al. 2019, DeepMind).", terms: CC BY-SA 4.0}
words:
  jieba: {source: jieba's dictionary (Sun Junyi)., terms: MIT}
  thuocl: {source: THUOCL (THUNLP)., terms: MIT}
prose:
  law: {source: "Statutes of the National Assembly of Vietnam, by way of underthesea.", terms: "official texts, outside copyright"}
  novels-pd: {source: "Vũ Trọng Phụng, Khái Hưng, Nam Cao, Ngô Tất Tố, Thạch Lam and Hoàng Đạo, by way of Khu đọc mở.", terms: public domain by age}
  tatoeba: {source: The contributors of tatoeba.org., terms: CC BY 2.0 FR}
  wikipedia: {source: The contributors of the Vietnamese Wikipedia., terms: CC BY-SA 3.0}
  xquad: {source: "XQuAD (Artetxe et al. 2019, DeepMind).", terms: CC BY-SA 4.0}
