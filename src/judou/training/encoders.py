"""Pretrained encoders, cut and frozen as the settings ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import nn

from judou.errors import JudouError
from judou.runtime.spec import Spec
from judou.training.encoder_sources import split_encoder, unavailable
from judou.training.settings import EncoderSettings

# Loading an encoder without its pretraining head, or its upper layers, is meant.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_TAKE_SQUARE_MASKS = ("bert", "electra", "xlm-roberta")
_RESERVED_POSITIONS = 5  # start, criterion and end tokens, and the two that RoBERTa skips


@dataclass(frozen=True)
class Pretrained:
    """A loaded encoder, with its tokenizer and its special tokens."""

    model: Any
    tokenizer: Tokenizer
    spec: Spec
    mask_id: int | None


def load_pretrained(settings: EncoderSettings, task: str, masked_lm: bool = False) -> Pretrained:
    """Load the encoder that the settings name, cut to their number of layers. `masked_lm` keeps its prediction head."""
    name, revision = split_encoder(settings.encoder)
    kind = transformers.AutoModelForMaskedLM if masked_lm else transformers.AutoModel
    try:
        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
        config.num_hidden_layers = min(config.num_hidden_layers, settings.layers or config.num_hidden_layers)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        if settings.pretrained:
            model = kind.from_pretrained(name, revision=revision, config=config, dtype=torch.float32)
        else:
            model = kind.from_config(config, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise unavailable(name, error) from error
    special = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id
    if None in special:
        raise JudouError(f"{name} is not a BERT-like encoder: its tokenizer lacks a start, end or unknown token.")
    window = min(settings.window, config.max_position_embeddings - _RESERVED_POSITIONS)
    return Pretrained(model, tokenizer.backend_tokenizer, Spec(task, *special, window), tokenizer.mask_token_id)


def attention_mask(model: Any, filled: torch.Tensor, lengths: Sequence[int]) -> torch.Tensor | None:
    """What the encoder would make of a (batch, subwords) mask. It would wait for the GPU to say if any is padding."""
    if min(lengths) == max(lengths):
        return None
    if model.config.model_type in _TAKE_SQUARE_MASKS and model.config._attn_implementation == "sdpa":
        return filled[:, None, None].expand(-1, -1, filled.shape[1], -1)
    return filled


def freeze_lowest(model: Any, layers: int) -> None:
    """Freeze the embeddings and the lowest layers. The top layer always trains."""
    if not layers:
        return
    depth = model.config.num_hidden_layers
    stacks = [module for module in model.modules() if isinstance(module, nn.ModuleList) and len(module) == depth]
    if not stacks:
        raise JudouError(f"The layers of a {model.config.model_type} cannot be frozen apart. Set frozen_layers to 0.")
    model.base_model.requires_grad_(False)
    stacks[0][min(layers, depth - 1) :].requires_grad_(True)


def replace_embeddings(model: Any, table: torch.Tensor) -> None:
    """Give the model a new table of input embeddings, which may have another number of rows."""
    padding = model.get_input_embeddings().padding_idx
    model.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False, padding_idx=padding))
    model.config.vocab_size = len(table)
