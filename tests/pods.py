"""Does with a run what KFP's driver and launcher do, in this process: the cache, the bucket and the exit handler."""

import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

from judou import storage
from judou.pipeline.execution import run_stage
from judou.pipeline.graph import final_stages
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.stages.finish import finish
from judou.pipeline.stages.report import report
from judou.pipeline.stages.resolve import resolve
from judou.registry.tracking import LAUNCH_VARIABLE

LONGEST_ARGUMENT = 128 * 1024  # Linux's MAX_ARG_STRLEN; the driver passes all of a task's inputs as one


class NodeLost(BaseException):
    """Nothing in the pod gets to handle it."""


class Pods:
    """Runs each run that the stand-in server is given."""

    def __init__(self, server):
        self._server, self._cache = server, {}
        self.ran = []  # the stages of the last run that the cache did not have
        self.before_upload = lambda stage: None
        server.on_create = self._on_create

    def _on_create(self, kind, name):
        if kind != "runs":
            return
        run, self.ran = self._server.stored[kind][name], []
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(LAUNCH_VARIABLE, name)
            try:
                self._run(run["runtime_config"], f"{run['runtime_config']['pipeline_root']}/judou/{name}")
                run["state"] = "SUCCEEDED"
            except (Exception, NodeLost) as error:
                run["state"], self.error = "FAILED", error
            finish()

    def _run(self, config, root):
        pointer, outputs = config["parameters"]["pointer"], {}
        stages = RunSpec.read(pointer).stages
        whole, *plans = resolve(pointer, [stage.name for stage in stages], True)
        for stage, plan in zip(stages, plans, strict=True):
            assert len(plan.encode()) < LONGEST_ARGUMENT
            inputs = {name: outputs[source] for name, source in stage.inputs.items()}
            # An entry is never deleted, and nothing checks that its output is still there.
            if (key := (plan, *inputs.values())) not in self._cache:
                self._cache[key] = self._pod(
                    stage.name, root, inputs, lambda *paths, plan=plan: run_stage(plan, *paths)
                )
            outputs[stage.name] = self._cache[key]
        finals = {stage.name: outputs[stage.name] for stage in final_stages(stages)}
        self._pod("report", root, finals, lambda folders, out: report(whole, folders.values(), out))

    def _pod(self, name, root, inputs, work):
        self.ran.append(name)
        with tempfile.TemporaryDirectory() as disk:
            folders, out = {parameter: Path(disk, "in", parameter) for parameter in inputs}, Path(disk, "out")
            for parameter, address in inputs.items():
                for file in storage.sizes_in(address):
                    storage.write_bytes(str(folders[parameter] / file), storage.read_bytes(f"{address}/{file}"))
            work(folders, out)
            self.before_upload(name)
            address = f"{root}/{name.replace('/', '-')}/{uuid4()}/out"
            for path in filter(Path.is_file, out.rglob("*")):
                storage.write_bytes(f"{address}/{path.relative_to(out)}", path.read_bytes())
        return address
