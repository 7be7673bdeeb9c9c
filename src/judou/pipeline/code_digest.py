"""A digest of the code that a stage uses. KFP's cache key does not see what a component imports."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import grimp

# What a module's results depend on beside Python, from its own folder.
_COMPANIONS = {
    "judou.runtime.segment.flat.engine": ["kernel/*.[ch]"],
    "judou.models.fast_segmenter.word_lists": ["../../builtin/*/model.bin"],
    "judou.pipeline.stages.update_fast": ["../../builtin/gold/*"],
}


@cache
def code_digest(module: str) -> str:
    """A digest of the module's source, and of all the judou modules that it needs."""
    digest = hashlib.sha256()
    for name in sorted(modules_used(module)):
        digest.update(name.encode() + hashlib.sha256(_source(name).read_bytes()).digest())
        for path in sorted(path for each in _COMPANIONS.get(name, ()) for path in _source(name).parent.glob(each)):
            digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def modules_used(module: str) -> set[str]:
    """The module, those that it imports however indirectly, and the packages that hold them."""
    graph = _import_graph(module.partition(".")[0])
    found: set[str] = set()
    waiting = [module]
    while waiting:
        # The root package is left out: its `load` reaches the registry, and no stage calls it.
        if "." in (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *graph.find_modules_directly_imported_by(name)]
    return found


@cache
def _import_graph(package: str) -> grimp.ImportGraph:
    return grimp.build_graph(*{"judou", package}, exclude_type_checking_imports=True, cache_dir=None)


def _source(module: str) -> Path:
    """Found without importing the module's packages, some of which are slow to import."""
    package, *parts = module.split(".")
    spec = find_spec(package)
    assert spec and spec.origin
    path = Path(spec.origin).parent.joinpath(*parts)
    return path / "__init__.py" if (path / "__init__.py").exists() else path.with_suffix(".py")
