"""Chooses the device and the precision, and says what is wrong with a GPU that torch cannot use."""

import os
import re
from collections.abc import Sequence

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from judou.errors import JudouError
from judou.training.settings import Precision

_OLDEST_DRIVERS = {"12": 525, "13": 580}  # by CUDA's major version
_GENERATIONS = {50: "Maxwell", 60: "Pascal", 70: "Volta", 75: "Turing", 80: "Ampere"}


def accelerator_for(precision: Precision) -> Accelerator:
    """An Accelerator on CUDA if there is a GPU, and else on the CPU.

    `auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32.
    """
    if cuda := has_gpu():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        # With `warn_only`, attention would only warn, and keep its nondeterministic backward pass.
        torch.use_deterministic_algorithms(True)
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    bf16 = precision == "bf16" or (precision == "auto" and native)
    # A batch of lone characters leaves the CRF's transitions unused. No buffer changes in a step.
    sharing = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
    return Accelerator(cpu=not cuda, mixed_precision="bf16" if bf16 else "no", kwargs_handlers=[sharing])


def has_gpu() -> bool:
    """Whether there is a GPU. One that torch cannot use is an error, and so is none in a pod that holds one."""
    if torch.cuda.is_available():
        fault = old_gpu_fault(
            torch.cuda.get_device_name(), torch.cuda.get_device_capability(), torch.cuda.get_arch_list()
        )
    else:
        fault = missing_gpu_fault(torch.version.cuda) if os.environ.get("JUDOU_NEEDS_GPU") else ""
    if fault:
        raise JudouError(fault)
    return torch.cuda.is_available()


def missing_gpu_fault(cuda: str | None) -> str:
    """Why a pod's GPU is not found by a torch that was built for this version of CUDA."""
    if cuda is None:
        return f"This pod holds a GPU, but torch {torch.__version__} is built without CUDA. Use the CUDA image."
    oldest = _OLDEST_DRIVERS.get(cuda.partition(".")[0])
    driver = f"NVIDIA's driver {oldest} or newer" if oldest else "a driver that supports it"
    return (
        f"This pod holds a GPU, but torch {torch.__version__} finds none. It is built for CUDA {cuda}, which needs "
        f"{driver}. Check the node's driver with `nvidia-smi`, and upgrade it."
    )


def old_gpu_fault(name: str, capability: tuple[int, int], architectures: Sequence[str]) -> str:
    """Why a torch with kernels for these architectures cannot run on this GPU; empty if it is new enough."""
    oldest = min(map(int, re.findall(r"sm_(\d+)", " ".join(architectures))), default=0)
    if 10 * capability[0] + capability[1] >= oldest:
        return ""
    generation = f" ({_GENERATIONS[oldest]})" if oldest in _GENERATIONS else ""
    return (
        f"The {name} has compute capability {capability[0]}.{capability[1]}, but torch {torch.__version__} needs "
        f"{oldest / 10}{generation} or more. Use a newer GPU, or set CUDA_VISIBLE_DEVICES= to train on the CPU."
    )
