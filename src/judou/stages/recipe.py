"""Names a model's data and settings, so that the gate knows a withdrawn version when it is trained again.

Registries hold these digests, so a stage or a setting that does nothing must not change them.
"""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from judou.stages.documents import Plan

_NEUTRAL = {"pretrained": True, "seed": None, "risk": "predictor", "nll_weight": 0, "keep": "better"}


def recipe_digest(plans: Iterable[Plan]) -> str:
    recipe = {
        plan.name: {name: _telling(value) for name, value in plan.choices.items()}
        for plan in plans
        if plan.stage != "adapt" or "adaptation" in plan.settings
    }
    if (noise := recipe.get("segment/inject_noise")) and not noise["rate"]:
        noise["seed"] = recipe["segment/train_segmenter"]["seed"]
    return hashlib.sha256(json.dumps(sorted(recipe.items()), sort_keys=True).encode()).hexdigest()[:16]


def _telling(block: Any) -> Any:
    if not isinstance(block, dict):
        return block
    return {name: value for name, value in block.items() if _NEUTRAL.get(name, ...) != value}
