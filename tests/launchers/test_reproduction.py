from pathlib import Path

import pytest

from judou import JudouError
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou_pipelines import reproduction


def test_an_origin_names_the_code_that_differs(trained, monkeypatch):
    registry = Registry(Tracking(trained[0].tracking_uri))
    origin = reproduction.origin_of(registry, "segmenter-fast/1")
    assert Path(origin.settings.predictor.encoder).is_dir() and not origin.differences
    digest = reproduction.code_digest
    monkeypatch.setattr(reproduction, "code_digest", lambda name: "new" if "label" in name else digest(name))
    [difference] = reproduction.origin_of(registry, "segmenter-fast/1").differences
    assert difference.startswith("The code differs") and difference.endswith("in: label.")
    with pytest.raises(JudouError, match="takes NAME/VERSION"):
        reproduction.origin_of(registry, "segmenter@champion")
