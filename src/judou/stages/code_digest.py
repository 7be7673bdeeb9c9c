"""A digest of the code that a stage uses. KFP's cache key does not see what a component imports."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).parents[2]


@cache
def code_digest(module: str, source: Path = SOURCE) -> str:
    digest = hashlib.sha256()
    for path in sorted(files_used(module, source)):
        digest.update(path.relative_to(source).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def files_used(module: str, source: Path = SOURCE) -> set[Path]:
    """The module's file, and those of all that it imports from judou, however indirectly."""
    files: set[Path] = set()
    waiting = [module]
    while waiting:
        parts = waiting.pop().split(".")
        # The root `__init__` is left out: its `load` reaches the registry, and no stage calls it.
        if parts[0] != "judou" or len(parts) == 1:
            continue
        waiting.append(".".join(parts[:-1]))
        for path in (source.joinpath(*parts).with_suffix(".py"), source.joinpath(*parts, "__init__.py")):
            if path not in files and path.is_file():
                files.add(path)
                waiting += _imports(path.read_bytes(), path.relative_to(source).parent.parts)
    return files


@cache
def _imports(code: bytes, package: tuple[str, ...]) -> list[str]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)

    return [name for node in ast.walk(ast.parse(code)) for name in names(node)]
