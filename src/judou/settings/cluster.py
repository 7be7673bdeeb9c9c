"""The `cluster:` block. It names secrets, and never holds one."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from judou.strict import Strict

ENCODER_FOLDER = "/encoders"  # where pods mount `encoder_volume`
MOST_SHARDS = 16


def _without_password(url: str) -> str:
    if "@" in urlsplit(url).netloc:
        raise ValueError("settings are stored with each run, so keep the password in a secret")
    return url.rstrip("/")


_NAME = r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?"
_LABEL = r"[\w./-]+"

Name = Annotated[str, Field(pattern=f"^{_NAME}$")]
WebAddress = Annotated[str, Field(pattern=r"^https?://\S+$"), AfterValidator(_without_password)]
StoreAddress = Annotated[str, Field(pattern=r"^[a-z0-9]+://\S+$"), AfterValidator(_without_password)]
SecretKey = Annotated[str, Field(pattern=rf"^{_NAME}/[A-Za-z_]\w*$")]
Memory = Annotated[str, Field(pattern=r"^\d+(Mi|Gi)$")]


class Cluster(Strict):
    """Where the Kubeflow cluster is, and what its pods get."""

    host: WebAddress | None = Field(description="The address of Kubeflow Pipelines' API, as this machine reaches it.")
    namespace: Name = Field(description="The namespace of the runs.")
    service_account: Name = Field(description="The service account of their pods.")
    image: str | None = Field(pattern=r"^\S+$", description="The image that the stages run in, best by its digest.")
    remote: StoreAddress | None = Field(description="The DVC remote, as s3://BUCKET/PATH; null takes DVC's default.")
    s3_endpoint: WebAddress | None = Field(description="The S3 store's address, as pods reach it; null for AWS.")
    tracking_uri: WebAddress | None = Field(description="The MLflow server's address, as pods reach it.")
    secrets: list[SecretKey] = Field(description="SECRET/KEY pairs. Each pod gets each key as a variable.")
    notify_secret: SecretKey = Field(description="SECRET/KEY of the webhook for a cluster's runs. It need not exist.")
    gpu: bool = Field(description="Whether `submit` and `schedule` use the GPU pool.")
    accelerator: str = Field(pattern=f"^{_LABEL}$", description="The resource that stands for a GPU.")
    gpus: int = Field(ge=1, description="GPUs of one node for each stage that trains an encoder. They share a batch.")
    shards: int = Field(ge=1, le=MOST_SHARDS, description="Pods that share `label`, and pods that share `score_spans`.")
    selector: str = Field(pattern=f"^{_LABEL}={_LABEL}$", description="The pool's node label, as KEY=VALUE.")
    toleration: str = Field(pattern=f"^{_LABEL}$", description="The key of the pool's taint.")
    retries: int = Field(ge=0, description="How often a training, span-scoring or labelling stage is tried again.")
    training_hours: float = Field(ge=0.01, description="The time limit of each try of such a stage.")
    hours: float = Field(ge=0.01, description="The time limit of each of the other stages.")
    run_hours: float = Field(ge=0.01, description="The time limit of a whole run, with its waits for nodes.")
    cache_generation: int = Field(ge=0, description="Raise it to make KFP forget its cache, as after a damaged output.")
    cpus: int = Field(ge=1, description="Cores of each of the other stages.")
    memory: Memory = Field(description="Memory of each of the other stages.")
    training_cpus: int = Field(ge=1, description="Cores of a training, span-scoring or labelling stage.")
    training_memory: Memory = Field(description="Memory of a training, span-scoring or labelling stage.")
    encoder_mirror: WebAddress | None = Field(description="A mirror of the Hugging Face hub, for pods.")
    encoder_volume: Name | None = Field(
        description="A volume claim with a hub cache or encoder folders, for /encoders."
    )
