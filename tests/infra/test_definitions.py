"""The manifests, the node pool and the workflows, each before the program that would read it."""

import json
import re
import shutil

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from ruamel.yaml import YAML
from typer.main import get_command

from judou.cli.main import build_app
from judou.serving.limits import STOP_SECONDS
from judou.serving.status_routes import HEALTH_PATHS
from judou.serving.tokens import VARIABLE
from judou.settings.resolving import resolve_settings
from judou.workspace.setting_up import WORKFLOW
from judou.yaml_files import parse_yaml
from services import Service, answers, free_port


@pytest.fixture
def kubernetes(tools, tmp_path):
    store, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    (key := tmp_path / "key").write_bytes(rsa.generate_private_key(65537, 2048).private_bytes(*form))
    (tmp_path / "tokens").write_text("a-token,admin,1,system:masters\n")
    etcd = [tools / "etcd", f"--data-dir={tmp_path}/etcd", f"--listen-peer-urls={peer}"]
    etcd += [f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    api = [tools / "kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={tmp_path}", f"--secure-port={port}"]
    api += ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]
    api += [f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"]
    api += ["--service-account-issuer=https://127.0.0.1", f"--token-auth-file={tmp_path}/tokens"]
    url, options = f"https://127.0.0.1:{port}", {"verify": False, "headers": {"Authorization": "Bearer a-token"}}
    with (
        Service(etcd, tmp_path / "etcd.log", lambda: answers(f"{store}/health")),
        Service(api, tmp_path / "api.log", lambda: answers(f"{url}/readyz", **options)),
        httpx.Client(base_url=url, trust_env=False, timeout=60, **options) as client,
    ):
        yield client


def apply(client, manifest):
    group, kind, metadata = manifest["apiVersion"], manifest["kind"].lower(), manifest["metadata"]
    scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
    path = f"/{'apis' if '/' in group else 'api'}/{group}{scope}/{re.sub('y$', 'ie', kind)}s/{metadata['name']}"
    headers = {"Content-Type": "application/apply-patch+yaml"}
    return client.patch(
        f"{path}?fieldManager=test&fieldValidation=Strict", content=json.dumps(manifest), headers=headers
    )


def built(tools, checkout, overlay):
    folder = checkout / "infra/kubernetes/overlays" / overlay
    return list(YAML(typ="safe").load_all(tools.run("kustomize", "build", folder)))


def test_a_real_api_server_takes_the_manifests_with_no_security_warning(tools, checkout, kubernetes):
    manifests = built(tools, checkout, "example") + built(tools, checkout, "serving")
    for manifest in manifests:
        answer = apply(kubernetes, manifest)
        assert answer.status_code == 201 and "warning" not in answer.headers, (answer.text, answer.headers)
    assert "Secret" not in {manifest["kind"] for manifest in manifests}

    deployment, _ = [manifest for manifest in manifests if manifest["kind"] == "Deployment"]
    pod = deployment["spec"]["template"]["spec"]
    assert pod["containers"][0]["envFrom"][0]["configMapRef"]["name"] in [
        each["metadata"]["name"] for each in manifests
    ]
    pod["securityContext"]["runAsUser"] = 0
    assert "PodSecurity" in apply(kubernetes, deployment).headers["warning"]


def test_the_serving_manifests_fit_each_other_and_the_command(tools, checkout):
    by_kind = {manifest["kind"]: manifest for manifest in built(tools, checkout, "serving")}
    pod = by_kind["Deployment"]["spec"]["template"]
    [container] = pod["spec"]["containers"]
    _, verb, *arguments = container["command"] + container["args"]
    options = get_command(build_app(verb)).commands[verb].make_context(verb, arguments).params
    assert options["port"] == container["ports"][0]["containerPort"]
    assert options["drain"] + STOP_SECONDS < pod["spec"]["terminationGracePeriodSeconds"]
    assert all(container[f"{kind}Probe"]["httpGet"]["path"] in HEALTH_PATHS for kind in ("readiness", "liveness"))
    assert VARIABLE in [each["name"] for each in container["env"]]
    admitted = by_kind["NetworkPolicy"]["spec"]["ingress"][0]["from"][0]["podSelector"]["matchLabels"]
    assert by_kind["Service"]["spec"]["selector"] == admitted == pod["metadata"]["labels"]
    target = by_kind["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    assert target["name"] == by_kind["Deployment"]["metadata"]["name"]


def test_the_node_pool_is_valid_and_has_the_default_selectors_label(tools, checkout, tmp_path):
    module = shutil.copytree(checkout / "infra/gpu-pool", tmp_path / "module")
    tools.run("tofu", "fmt", "-check", "-diff", cwd=module)
    tools.run("tofu", "init", "-backend=false", f"-plugin-dir={tools.prefix / 'plugins'}", cwd=module)
    tools.run("tofu", "validate", cwd=module)
    assert '"{}" = "{}"'.format(*resolve_settings({}).cluster.selector.split("=")) in (module / "main.tf").read_text()


def test_the_workflows_pass_actionlint_and_splice_nothing_into_a_script(tools, checkout, cli, tmp_path):
    assert cli("init", tmp_path, "--ci").status == 0
    assert (tmp_path / WORKFLOW).read_bytes() == (checkout / WORKFLOW).read_bytes()
    (tmp_path / WORKFLOW).write_text("# ours")
    assert cli("init", tmp_path, "--ci").status == 0 and (tmp_path / WORKFLOW).read_text() == "# ours"
    paths = list((checkout / WORKFLOW).parent.iterdir())
    tools.run("actionlint", *paths, cwd=checkout)
    for path in paths:
        workflow = parse_yaml(path.read_text())
        triggers, [job] = workflow["on"], workflow["jobs"].values()
        assert "pull_request_target" not in triggers
        assert not [step for step in job["steps"] if "${{" in step.get("run", "")]
        if "pull_request" in triggers:
            assert all("'push'" in step["if"] for step in job["steps"] if "secrets." in str(step))


def test_kfps_launcher_takes_the_keys_that_the_stages_take(checkout):
    patch = YAML(typ="safe").load(checkout / "infra/kubernetes/kfp-launcher.yaml")
    secret = YAML(typ="safe").load(patch["data"]["providers"])["s3"]["default"]["credentials"]["secretRef"]
    named = [f"{secret['secretName']}/{secret[key]}" for key in ("accessKeyKey", "secretKeyKey")]
    assert named == resolve_settings({}).cluster.secrets
