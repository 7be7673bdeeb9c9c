"""What a task needs to become a pod: resources, variables, secrets, and for some a GPU."""

from typing import Any

from kfp import kubernetes

from judou.pipeline.workers import GPUS_VARIABLE
from judou.registry.tracking import LAUNCH_VARIABLE
from judou.settings.cluster import ENCODER_FOLDER, Cluster
from judou.settings.notify import URL_VARIABLE

_KFP_RUN_ID = "metadata.labels['pipeline/runid']"


def place(task: Any, heavy: bool, cluster: Cluster, gpu: bool, parallel: bool = False) -> None:
    """Give a task its resources, time limit and environment. A heavy one gets retries, and the GPU if there is one."""
    cpus, memory = (cluster.training_cpus, cluster.training_memory) if heavy else (cluster.cpus, cluster.memory)
    task.set_cpu_request(str(cpus)).set_cpu_limit(str(cpus)).set_memory_request(memory).set_memory_limit(memory)
    gpus = cluster.gpus if gpu and parallel else 1
    variables = {
        "MLFLOW_TRACKING_URI": cluster.tracking_uri,
        "AWS_ENDPOINT_URL": cluster.s3_endpoint,
        "HF_ENDPOINT": cluster.encoder_mirror,
        # torch and ONNX Runtime would count the node's cores.
        "OMP_NUM_THREADS": str(cpus),
        "PYTHON_CPU_COUNT": str(cpus),
        "JUDOU_NEEDS_GPU": "1" if heavy and gpu else None,
        GPUS_VARIABLE: str(gpus) if gpus > 1 else None,
    }
    if gpus > 1:  # NCCL may pass gradients through shared memory, of which a pod has only 64 MB
        kubernetes.empty_dir_mount(task, "shared-memory", "/dev/shm", medium="Memory")
    if cluster.encoder_volume:
        kubernetes.mount_pvc(task, cluster.encoder_volume, ENCODER_FOLDER)
        variables |= {"HF_HUB_CACHE": ENCODER_FOLDER, "HF_HUB_OFFLINE": None if cluster.encoder_mirror else "1"}
    for name, value in variables.items():
        if value:
            task.set_env_variable(name, value)
    kubernetes.use_field_path_as_env(task, LAUNCH_VARIABLE, _KFP_RUN_ID)
    for secret, _, key in (each.partition("/") for each in cluster.secrets):
        kubernetes.use_secret_as_env(task, secret, {key: key})
    kubernetes.set_timeout(task, round(3600 * (cluster.training_hours if heavy else cluster.hours)))
    if heavy and cluster.retries:
        # By default KFP gives up an hour after the first try began, and does not retry a pod that was preempted.
        task.set_retry(cluster.retries, "60s", backoff_factor=2, backoff_max_duration="168h", policy="Always")
    if heavy and gpu:
        task.set_accelerator_type(cluster.accelerator).set_accelerator_limit(gpus)
        kubernetes.add_node_selector(task, *cluster.selector.split("="))
        kubernetes.add_toleration(task, key=cluster.toleration, operator="Exists", effect="NoSchedule")


def place_exit_handler(task: Any, cluster: Cluster) -> None:
    """Only this pod gets the webhook. It mounts no volume, so that it starts even if the others could not."""
    small = {"cpus": 1, "memory": "1Gi", "encoder_volume": None}
    place(task, False, cluster.model_copy(update=small), gpu=False)
    secret, _, key = cluster.notify_secret.partition("/")
    kubernetes.use_secret_as_env(task, secret, {key: URL_VARIABLE}, optional=True)
