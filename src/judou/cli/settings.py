import json

from judou.cli.options import Assignments, Profile
from judou.settings.resolving import flatten, meanings
from judou.workspace import Workspace


def settings(profile: Profile = None, assignments: Assignments = None) -> None:
    """Print every resolved setting with its meaning, in a form that judou.yaml takes."""
    values = flatten(Workspace.nearest().settings(profile, assignments or ()).model_dump())
    for key, meaning in meanings():
        print(f"{key}: {json.dumps(values[key], ensure_ascii=False)}".ljust(40), "#", meaning)
