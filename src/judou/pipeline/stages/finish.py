"""A cluster's exit handler: however the run ended, it closes its MLflow runs and tells `notify.url`."""

import os

from judou.logs import mask_passwords_in_logs
from judou.pipeline.endings import read_ending
from judou.pipeline.notifying import message_for, send
from judou.pipeline.records import PAGE
from judou.registry.tracking import LAUNCH_VARIABLE, Tracking
from judou.settings.notify import URL_VARIABLE


def finish() -> None:
    """Close and report this launch. It never raises: KFP would then count a good run as failed."""
    mask_passwords_in_logs()
    launch, ending = os.environ[LAUNCH_VARIABLE], None
    try:
        ending = read_ending(tracking := Tracking(), launch)
        tracking.end_open_runs(launch, "FAILED")
    except Exception as error:
        print(f"MLflow does not answer ({type(error).__name__}). `judou pipeline status` will close this run.")
    where = "See `judou pipeline status`, and the run's logs in Kubeflow Pipelines."
    if ending and not ending.failure:
        where = f"The report is the artifact report/{PAGE} of the MLflow run {ending.run_id}."
    if (url := os.environ.get(URL_VARIABLE, "").strip()) and (message := message_for(launch, ending, where)):
        send(url, message, print)
