"""Compiles the fast segmenter's C kernel when judou is built or installed.

With no compiler, judou installs all the same and uses NumPy. JUDOU_REQUIRE_KERNEL=1 makes that an error.
"""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "judou/runtime/segment/flat"
LIBRARY = "_kernel.pyd" if sys.platform == "win32" else "_kernel.abi3.so"


def compiler_command(sources: list[str], target: Path) -> list[str]:
    """The kernel uses Python's stable ABI, so one build serves 3.11 and all later versions."""
    include = f"-I{sysconfig.get_path('include')}"
    if sys.platform == "win32":
        libraries = f"/LIBPATH:{Path(sys.base_prefix, 'libs')}"
        return ["cl", "/nologo", "/O2", "/std:c11", "/LD", include, *sources, f"/Fe{target}", "/link", libraries]
    linking = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-lm"]
    options = ["-std=c11", "-O3", "-DNDEBUG", "-shared", "-fPIC", "-fvisibility=hidden", include]
    return [*shlex.split(os.environ.get("CC", "cc")), *options, *sources, "-o", str(target), *linking]


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root, "src", PACKAGE)
        if version == "editable":
            (package / LIBRARY).unlink(missing_ok=True)  # or a build that fails would leave the old kernel in use
        self._scratch = TemporaryDirectory()
        built = Path(self._scratch.name, LIBRARY)
        try:
            sources = sorted(map(str, package.glob("kernel/*.c")))
            subprocess.run(compiler_command(sources, built), cwd=self._scratch.name, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            if os.environ.get("JUDOU_REQUIRE_KERNEL"):
                raise
            self.app.display_warning(f"The C kernel was not built, so the fast segmenter will use NumPy: {error}")
            return
        if version == "editable":
            (package / LIBRARY).write_bytes(built.read_bytes())
            return
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
        build_data["force_include"][str(built)] = f"{PACKAGE}/{LIBRARY}"
