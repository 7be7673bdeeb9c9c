# A file's address is <origin or mirror>/<repository>/<commit>/<path>; git_blob is git's hash of it.
udc:
  task: segment
  about: Early UD Chinese, simplified, as in the segmentation paper. It has the sentences of gsdsimp.
  terms: CC BY-NC-SA 4.0
  repository: miradel51/Self_Supervised_CWS
  commit: bcde5db88818e23de5cb4bdf2f5dd3a3637d7a2c
  files:
    train: {path: dataset/OTHER/udc/train.txt, git_blob: 332ea68d3c4270ed4358546611aaa1a45ab46e7a}
    dev: {path: dataset/OTHER/udc/dev.gold, git_blob: b5c7ec5b4414f3e7637ed0f78404dfa249b1a217}
    test: {path: dataset/OTHER/udc/test.gold, git_blob: 7e0a9ab1717a03f558ff0f1db8fe30c3a459f507}
zx:
  task: segment
  about: The novel ZhuXian, as in the segmentation paper.
  terms: None stated
  repository: miradel51/Self_Supervised_CWS
  commit: bcde5db88818e23de5cb4bdf2f5dd3a3637d7a2c
  files:
    train: {path: dataset/OTHER/zx/train.txt, git_blob: d44b0bd0a3b65a920f52662fb4d2274e27dfcc38}
    dev: {path: dataset/OTHER/zx/dev.gold, git_blob: a739e52dea5b8c8f2eca2944b90c9422f5fecf06}
    test: {path: dataset/OTHER/zx/test.gold, git_blob: 2157678792fb2cb50b5a5cf036d81f3a0be151ce}
ctb6:
  task: segment
  about: Chinese Treebank 6, as in the segmentation paper.
  terms: Linguistic Data Consortium; check that you hold a licence
  repository: hankcs/multi-criteria-cws
  commit: 24be488d88617b1e226db745e23268c9a79bfc54
  files:
    train: {path: data/other/ctb/ctb6.train.seg, git_blob: c97f80660372cd2368c91070e4962d72606ccb06}
    dev: {path: data/other/ctb/ctb6.dev.seg, git_blob: d3cd223c4c0785f2d8207f891a269fc491704b69}
    test: {path: data/other/ctb/ctb6.test.seg, git_blob: 9419501fc983e9acb92d198dd68201d1b5d345d2}
sxu:
  task: segment
  about: Shanxi University's corpus.
  terms: SIGHAN 2008 bakeoff; check its terms
  repository: hankcs/multi-criteria-cws
  commit: 24be488d88617b1e226db745e23268c9a79bfc54
  files:
    train: {path: data/other/sxu/train.txt, git_blob: 79d00d1053e044cd9a977bd84ce73eff8658e46f}
    test: {path: data/other/sxu/test.txt, git_blob: fd7b2c21165f82fd983d18112c673ec843e0be88}
cnc:
  task: segment
  about: The CNC corpus, as in the segmentation paper.
  terms: None stated
  repository: miradel51/Self_Supervised_CWS
  commit: bcde5db88818e23de5cb4bdf2f5dd3a3637d7a2c
  files:
    train: {path: dataset/OTHER/cnc/train.txt, git_blob: 20fb5e3862e0a1f484e1cd4ce1acb67a22debb41}
    dev: {path: dataset/OTHER/cnc/dev.gold, git_blob: 031b83a1ac5f79297749084297b81c04f960713a}
    test: {path: dataset/OTHER/cnc/test.gold, git_blob: 46aaa3cfbda2698959e5cda46dd3bda4453ef7e5}
pku:
  task: segment
  about: Peking University's corpus.
  terms: SIGHAN 2005 bakeoff; research use only
  repository: miradel51/Self_Supervised_CWS
  commit: fd1fcc1627064ec92179d6d8608f8ed4f025370f
  dev_from_train: true
  files:
    train: {path: dataset/SIGHAN-2005/pku/train.txt, git_blob: 2bedf1332c7a2a9188ca119b689920a3bc1bd0ee}
    dev: {path: dataset/SIGHAN-2005/pku/dev.gold, git_blob: 569f8d4634a87e769e0c72cfa47e1e1b2c7f0b0e}
    test: {path: dataset/SIGHAN-2005/pku/test.gold, git_blob: 3771ff2db132f3533e3be103f31be3b4c2dc4875}
msra:
  task: segment
  about: Microsoft Research Asia's corpus.
  terms: SIGHAN 2005 bakeoff; research use only
  repository: miradel51/Self_Supervised_CWS
  commit: fd1fcc1627064ec92179d6d8608f8ed4f025370f
  dev_from_train: true
  files:
    train: {path: dataset/SIGHAN-2005/msra/train.txt, git_blob: 8d31b2f45041a9db1fc33628c0f2e4f058dbde8f}
    dev: {path: dataset/SIGHAN-2005/msra/dev.gold, git_blob: 533025947537ae9f5d6e169b1088502c4fac7869}
    test: {path: dataset/SIGHAN-2005/msra/test.gold, git_blob: 3e170ca7eb8b82ed64e77a78034ad7f82b310792}
as:
  task: segment
  about: Academia Sinica's corpus, traditional script.
  terms: SIGHAN 2005 bakeoff; research use only
  repository: miradel51/Self_Supervised_CWS
  commit: fd1fcc1627064ec92179d6d8608f8ed4f025370f
  dev_from_train: true
  files:
    train: {path: dataset/SIGHAN-2005/as/train.txt, git_blob: aa11a18bc2ea0191ae1d23cd2cc98d7f69f41187}
    dev: {path: dataset/SIGHAN-2005/as/dev.gold, git_blob: 20f935c2dd5d0c58d135d22e4d85b4b54fc44a08}
    test: {path: dataset/SIGHAN-2005/as/test.gold, git_blob: 9f2580a2fa5987492b369a65ed556067c1dd3ac3}
cityu:
  task: segment
  about: City University of Hong Kong's corpus, traditional script.
  terms: SIGHAN 2005 bakeoff; research use only
  repository: miradel51/Self_Supervised_CWS
  commit: fd1fcc1627064ec92179d6d8608f8ed4f025370f
  dev_from_train: true
  files:
    train: {path: dataset/SIGHAN-2005/cityu/train.txt, git_blob: 19071ae7e6335620de3945fe75b625ba15852e6f}
    dev: {path: dataset/SIGHAN-2005/cityu/dev.gold, git_blob: 50f8b6e712abd9da9893e67ca5a9020039284302}
    test: {path: dataset/SIGHAN-2005/cityu/test.gold, git_blob: f11b957cd69ee935b742bf2c2801498a1518863e}
gsdsimp:
  task: segment
  about: UD Chinese GSDSimp. It has the sentences of udc, so neither is a new domain for the other.
  terms: CC BY-SA 4.0
  repository: UniversalDependencies/UD_Chinese-GSDSimp
  commit: eb3aed31ebb170897405ee5cd1db83a1a0b11864
  files:
    train: {path: zh_gsdsimp-ud-train.conllu, git_blob: 920b17964ee245a508b9de0f69330f3dca6b1749}
    dev: {path: zh_gsdsimp-ud-dev.conllu, git_blob: c17d1b1097f59106c9af73593d2879d8fcd18865}
    test: {path: zh_gsdsimp-ud-test.conllu, git_blob: daf66c2f911333c4c2821d09b5a81f2180a0d60f}
fiction:
  task: segment
  about: A novel; another domain for a PKU-trained model (Ye et al., NAACL 2019).
  terms: The repository is MPL-2.0; the text belongs to third parties
  repository: vatile/CWS-NAACL2019
  commit: 045e140218a6cdc874d70bf5cb0cce74c739e8b6
  files:
    test: {path: data/dl_test_gold.txt, git_blob: a2b0dc8e287d5c9eb5ac6d49c1371a951d49a4dd}
dermatology:
  task: segment
  about: Dermatology; another domain for a PKU-trained model (Ye et al., NAACL 2019).
  terms: The repository is MPL-2.0; the text belongs to third parties
  repository: vatile/CWS-NAACL2019
  commit: 045e140218a6cdc874d70bf5cb0cce74c739e8b6
  files:
    test: {path: data/dm_test_gold.txt, git_blob: a42671b3aa6ac9f3a8bde73053b956c6d5f65aee}
patents:
  task: segment
  about: Patents; another domain for a PKU-trained model (Ye et al., NAACL 2019).
  terms: The repository is MPL-2.0; the text belongs to third parties
  repository: vatile/CWS-NAACL2019
  commit: 045e140218a6cdc874d70bf5cb0cce74c739e8b6
  files:
    test: {path: data/pt_test_gold.txt, git_blob: da09b399f8620c7f1f092e40c626b930e5637e88}
vi-novels:
  task: punctuate
  about: Vietnamese novels, as in the punctuation paper.
  terms: The repository is Apache-2.0; the text belongs to third parties
  repository: BinhMisfit/vietnamese-punctuation-prediction
  commit: c9ae9f89fc61e47fce08238c6aad88e9e69e74c8
  files:
    train: {path: Vietnamese_novels/dataset/Cleansed_data/train.txt, git_blob: 91244539b9dc82260b92778e0a5d8b78c5b3c4e7}
    dev: {path: Vietnamese_novels/dataset/Cleansed_data/valid.txt, git_blob: 0d9c43fbe3b4254485f2ed2828738bb63d8ec8bd}
    test: {path: Vietnamese_novels/dataset/Cleansed_data/test.txt, git_blob: 98b4505a95a0ccf7cdac44d0e79dcac942c031a0}
vi-news:
  task: punctuate
  about: Vietnamese news, as in the punctuation paper.
  terms: The repository is Apache-2.0; the text belongs to third parties
  repository: BinhMisfit/vietnamese-punctuation-prediction
  commit: c9ae9f89fc61e47fce08238c6aad88e9e69e74c8
  files:
    train: {path: Vietnamese_newspapers/dataset/Cleansed_data/train.txt, git_blob: 1583436ca750677707c98937e9ed1dcb46240f8a}
    dev: {path: Vietnamese_newspapers/dataset/Cleansed_data/valid.txt, git_blob: 0b22e2e76b51f8d69bde1c05d36a3571861a018c}
    test: {path: Vietnamese_newspapers/dataset/Cleansed_data/test.txt, git_blob: 4c74963b8f98f84461fb0e6dfb7755d7eb958619}
vtb:
  task: punctuate
  about: UD Vietnamese VTB, news.
  terms: CC BY-SA 4.0
  repository: UniversalDependencies/UD_Vietnamese-VTB
  commit: e8fa54835582fb5d0c767f19f0992675726fa084
  files:
    train: {path: vi_vtb-ud-train.conllu, git_blob: b9770becafcda80e7dd432151c19e65ed4fff852}
    dev: {path: vi_vtb-ud-dev.conllu, git_blob: aa3e2b59e85c8c54c28ea9f8da814f1368b63f80}
    test: {path: vi_vtb-ud-test.conllu, git_blob: 29cfccf7bc782829f77d039db5d906157a747ae6}
