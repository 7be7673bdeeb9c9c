"""Tiny random encoders of the real architectures, and the little that tests need around them."""

from functools import cache

import torch
import transformers

from judou.data.corpora import find_corpora
from judou.settings.resolving import resolve_settings
from judou.training.loop import TrainContext
from judou.workspace.setting_up import STARTER
from judou.yaml_files import parse_yaml

SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


@cache
def starter(task, split):
    return [text for corpus in find_corpora(STARTER, task) for text in corpus.sets() if text.split == split]


def words_of(task):
    return sorted({word.lower() for text in starter(task, "train") for s in text.sentences for word in s.words})


def save_encoder(architecture, folder):
    torch.manual_seed(0)
    syllables = words_of("punctuate")
    if architecture == "xlm-roberta":
        pieces = [(f"▁{word}", -1.0) for word in syllables] + [
            (c, -9.0) for c in sorted({*"▁汉字A", *"".join(syllables)})
        ]
        special = [(token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")]
        tokenizer = transformers.XLMRobertaTokenizer(vocab=[*special, *pieces, ("<mask>", 0.0)])
        model = transformers.XLMRobertaForMaskedLM(transformers.XLMRobertaConfig(vocab_size=len(tokenizer), **SIZE))
    else:
        letters = sorted({*"".join(words_of("segment") + syllables), *"0123456789"})
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters if c < "\u2000")]
        vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens + syllables))}
        tokenizer = transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)
        if architecture == "electra":
            config = transformers.ElectraConfig(vocab_size=len(tokenizer), embedding_size=16, **SIZE)
            model = transformers.ElectraForPreTraining(config)
        else:
            model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(tokenizer), **SIZE))
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def assignments(encoder, punctuator_encoder=None):
    """Settings under which the tiny encoders learn something in seconds."""
    fits = {"segmenter": encoder, "predictor": encoder, "punctuator": punctuator_encoder or encoder}
    shared = ["frozen_layers=0", "window=48", "learning_rate=0.005", "dev_size=500", "evaluations=2"]
    return [
        *(f"{name}.{each}" for name, folder in fits.items() for each in [f"encoder={folder}", *shared]),
        "precision=fp32",
        "default_criterion=starter",
        "segmenter.head_learning_rate=0.01",
        "segmenter.epochs=1",
        "punctuator.epochs=1",
        "spans.sentences=8",
        "student.epochs=4",
        "student.open_words=false",
        "fast_punctuator.epochs=2",
        "fast_punctuator.evaluations=1",
        "fast_punctuator.mark_biases=[1]",
        "gate.floor.punctuate=0",
        "gate.floor.fast_punctuate=0",
    ]


def settings(encoder, *more):
    return resolve_settings({}, "quick", [*assignments(encoder), *more])


def store_settings(workspace, encoder, *more):
    for key, value in (each.split("=") for each in [*assignments(encoder), *more]):
        workspace.store_setting(key, parse_yaml(value))


def train_context(folder, observe=lambda *_: None, seed=1):
    return TrainContext(seed, "fp32", str(folder / "checkpoints"), observe)
