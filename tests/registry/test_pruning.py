"""Which versions `judou clean --versions` deletes."""

from judou.registry.history import ROLLED_BACK, THE_GATE, promote
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry

NAME = "segmenter-fast"


def test_only_versions_that_nothing_leads_to_are_deleted_and_their_files_go(workspace, cli, tmp_path):
    registry = Registry(tracking := Tracking(workspace.tracking_uri))
    (tmp_path / "model/artifacts").mkdir(parents=True)
    (tmp_path / "model/artifacts/weights").write_bytes(bytes(100_000))

    def add(judged=True, **tags):
        tags |= {"pipeline_run": "a-run"} | ({"verdict": "Judged."} if judged else {})
        return registry.add(NAME, tmp_path / "model", tracking.start("register"), tags)

    rejected, held, former = add(), add(), add()
    start = add(held_to=held.uri)
    child_of_rejected, champion = add(parent=rejected.uri), add(parent=start.uri)
    pinned, rolled_back, unjudged, newest = add(), add(**{ROLLED_BACK: "then"}), add(judged=False), add()
    registry.set_alias(pinned, "staging")
    for version in (former, champion):
        promote(registry, version, "Better.", who=THE_GATE)

    for options in ([], ["--versions", "--dry-run"]):
        assert "|modelversions|1.0|0.2|" in cli("clean", *options).out.replace(" ", "")
        assert len(registry.versions(NAME)) == 10
    assert "Freed 0.2 MB" in cli("clean", "--versions").err
    kept = [held, former, start, champion, pinned, rolled_back, unjudged, newest]
    assert [each.number for each in registry.versions(NAME)] == [each.number for each in kept]
    for version in (rejected, child_of_rejected, *kept):
        with registry.model(version) as folder:
            assert (folder / "artifacts/weights").exists() == (version in kept)
