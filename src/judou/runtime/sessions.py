"""An ONNX Runtime session that can be pickled, and that survives a fork."""

import ctypes
import os
import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ..errors import JudouError
from .batching import usable_cores


class _OpenFile:
    """A file that stays readable after it is deleted, with no copy in memory. Takes over the descriptor."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        weakref.finalize(self, os.close, descriptor).atexit = False
        self._opened = os.fstat(descriptor)

    @classmethod
    def holding(cls, content: bytes) -> "_OpenFile":
        with tempfile.TemporaryFile() as file:
            file.write(content)
            file.flush()
            return cls(os.dup(file.fileno()))

    def read(self) -> bytes:
        # `pread`, since threads and forked children share the file's position.
        content = b""
        while more := os.pread(self._descriptor, max(0, self._opened.st_size - len(content)), len(content)):
            content += more
        now = os.fstat(self._descriptor)
        if (now.st_size, now.st_mtime_ns) != (self._opened.st_size, self._opened.st_mtime_ns):
            raise JudouError("The model's weights file was overwritten after it was loaded. Load the model again.")
        return content


class Session:
    """A network as a function of its named inputs. `threads=None` uses all cores."""

    def __init__(self, weights: Path | bytes, inputs: tuple[str, ...], output: str | None, threads: int | None) -> None:
        self._inputs, self._output, self._threads = inputs, output, threads
        self._lock = threading.Lock()
        self._session: onnxruntime.InferenceSession | None = _start(weights, threads)
        self._file = (
            _OpenFile.holding(weights) if isinstance(weights, bytes) else _OpenFile(os.open(weights, os.O_RDONLY))
        )
        if threads != 1:
            _THREADED.add(self)

    def __call__(self, *arrays: NDArray[Any]) -> NDArray[np.float32]:
        session = self._session or self._restart()
        return session.run([self._output] if self._output else None, dict(zip(self._inputs, arrays, strict=True)))[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self._file.read(), self._inputs, self._output, self._threads)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Session":
        return self  # it never changes, and scikit-learn copies its parameters for every fit

    def _restart(self) -> onnxruntime.InferenceSession:
        with self._lock:
            self._session = self._session or _start(self._file.read(), self._threads)
            return self._session

    def _abandon(self) -> None:
        """A fork copies no threads, and freeing the session would wait for them for ever. So it is never freed."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session, self._lock = None, threading.Lock()


def _start(weights: Path | bytes, threads: int | None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads or usable_cores()
    options.enable_mem_pattern = False  # it would keep a plan for each length of input
    options.add_session_config_entry("session.force_spinning_stop", "1")  # an idle model takes no CPU
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    session._model_bytes = None  # a second copy of the weights, kept only for a change of provider
    return session


def _after_fork() -> None:
    for session in _THREADED:
        session._abandon()


_THREADED: weakref.WeakSet[Session] = weakref.WeakSet()
os.register_at_fork(after_in_child=_after_fork)
