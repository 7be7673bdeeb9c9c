import shutil
from typing import Annotated

from typer import Option

from judou.cli.console import say
from judou.workspace import Workspace


def clean(
    everything: Annotated[bool, Option("--all", help="Remove them all; the next run trains again.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how much would be freed.")] = False,
) -> None:
    """Delete cached outputs and checkpoints. Those of the latest run, the champions and the challengers stay."""
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou_pipelines.local.stage_cache import stale_folders

    workspace = Workspace.nearest()
    with workspace.locked("run"):
        stale = list(stale_folders(workspace.state, Registry(Tracking(workspace.tracking_uri)), everything))
        size = sum(path.stat().st_size for folder in stale for path in folder.rglob("*") if path.is_file())
        for folder in () if dry_run else stale:
            shutil.rmtree(folder)
            if folder.parent.parent.name == "stages" and not any(folder.parent.iterdir()):
                folder.parent.rmdir()
    say(f"{'Would free' if dry_run else 'Freed'} {size / 1e6:,.1f} MB in {len(stale):,} folders.")
