# Retrains when the data or the settings change: on the cluster if judou.yaml sets cluster.host, and else on the runner.
#
# A runner keeps nothing, so it needs a DVC remote (cluster.remote) and a tracking server. In the repository, set:
#   variables  JUDOU_PACKAGE (what pip installs judou from, such as a git URL with a commit),
#              MLFLOW_TRACKING_URI, AWS_ENDPOINT_URL for a store that is not AWS's,
#              and KFP_HOST if the runner reaches the cluster by another address than cluster.host
#   secrets    AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, and as needed MLFLOW_TRACKING_TOKEN, KFP_TOKEN
#              and JUDOU_NOTIFY_URL
name: retrain

# No pull request starts it, so a fork's code never meets the secrets.
on:
  push:
    branches: [main, master]
    paths: [data.dvc, judou.yaml]
  workflow_dispatch:

permissions:
  contents: read

concurrency: retrain

jobs:
  retrain:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install judou
        env:
          JUDOU_PACKAGE: ${{ vars.JUDOU_PACKAGE }}
        run: |
          if [ -d src/judou ]; then JUDOU_PACKAGE=.; fi
          : "${JUDOU_PACKAGE:?Set this variable of the repository to what pip installs judou from.}"
          pip install --no-deps --index-url https://download.pytorch.org/whl/cpu 'torch==2.13.*'
          pip install "$JUDOU_PACKAGE"
          pip install 'judou[train]'  # only the extra's packages, since judou itself is installed by now
      - name: Retrain
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          JUDOU_NOTIFY_URL: ${{ secrets.JUDOU_NOTIFY_URL }}
          KFP_HOST: ${{ vars.KFP_HOST }}
          KFP_TOKEN: ${{ secrets.KFP_TOKEN }}
          MLFLOW_TRACKING_TOKEN: ${{ secrets.MLFLOW_TRACKING_TOKEN }}
          MLFLOW_TRACKING_URI: ${{ vars.MLFLOW_TRACKING_URI }}
        run: |
          # What the repository has not set arrives empty, and libraries would take that for a value.
          for name in AWS_ACCESS_KEY_ID AWS_ENDPOINT_URL AWS_SECRET_ACCESS_KEY MLFLOW_TRACKING_TOKEN MLFLOW_TRACKING_URI; do
            [ -n "${!name}" ] || unset "$name"
          done
          # GitHub cancels a job after six hours. A cluster's run may take longer, and the next retrain waits for it.
          judou pipeline retrain --wait-minutes 330 --summary "$GITHUB_STEP_SUMMARY"
