"""Which corpora's raw text the segmenter adapts to."""

from judou.errors import JudouError


def corpora_to_adapt_to(with_raw: list[str], named: list[str]) -> list[str]:
    """The corpora whose raw text the segmenter adapts to: those that are named, or else all that have some."""
    if not with_raw:
        raise JudouError("Adaptation needs raw text. Add some with `judou data add NAME --task segment --raw FILE`.")
    for name in sorted(set(named) - set(with_raw)):
        raise JudouError(f"adaptation.corpora names {name}, which has no raw text. These have: {', '.join(with_raw)}.")
    return named or with_raw
