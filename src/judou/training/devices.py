"""Chooses the device and the precision."""

import os

import torch
from accelerate import Accelerator

from judou.errors import JudouError
from judou.training.settings import Precision


def accelerator_for(precision: Precision) -> Accelerator:
    """An Accelerator on CUDA if there is a GPU, and else on the CPU.

    `auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32.
    """
    if cuda := torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif os.environ.get("JUDOU_NEEDS_GPU"):
        raise JudouError(f"This pod holds a GPU, but torch {torch.__version__} finds none. Use the CUDA image.")
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    bf16 = precision == "bf16" or (precision == "auto" and native)
    return Accelerator(cpu=not cuda, mixed_precision="bf16" if bf16 else "no")
