# Build from the repository's root:
#   docker build -f infra/Dockerfile -t judou:cpu .
#   docker build -f infra/Dockerfile -t judou:cuda --build-arg TORCH_INDEX=https://pypi.org/simple .
#   docker build -f infra/Dockerfile -t judou:mlflow --target mlflow .
#   docker build -f infra/Dockerfile -t judou:serve --target serve .
# The CUDA image needs NVIDIA's driver 580 or newer, and a Turing or newer GPU.
ARG BASE=docker.io/library/python:3.11.13-slim-bookworm

FROM ${BASE} AS mlflow
COPY constraints.txt /tmp/
RUN python3 -m venv /opt/judou \
    && /opt/judou/bin/pip install --no-cache-dir --constraint /tmp/constraints.txt mlflow boto3 psycopg2-binary \
    && useradd --uid 10001 --create-home judou
ENV PATH=/opt/judou/bin:$PATH MLFLOW_DISABLE_TELEMETRY=true
USER 10001
CMD ["mlflow", "server"]

# gcc compiles the fast segmenter's kernel here, and stays out of the serving image.
FROM ${BASE} AS serve-build
COPY . /tmp/judou/
RUN apt-get update -qq && apt-get install -qq --no-install-recommends gcc libc6-dev \
    && python3 -m venv /opt/judou \
    && cd /tmp/judou \
    && JUDOU_REQUIRE_KERNEL=1 /opt/judou/bin/pip install --no-cache-dir --constraint constraints.txt '.[serve]'

FROM ${BASE} AS serve
COPY --from=serve-build /opt/judou /opt/judou
RUN useradd --uid 10001 --create-home judou
ENV PATH=/opt/judou/bin:$PATH PYTHONUTF8=1 PYTHONUNBUFFERED=1 GIT_PYTHON_REFRESH=quiet
USER 10001
WORKDIR /home/judou
EXPOSE 8000
CMD ["judou", "serve", "--host=0.0.0.0", "--model=builtin:segmenter"]

FROM ${BASE} AS stages
# PyPI's own build of torch is the CUDA one, and brings CUDA's libraries. The node has the driver.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY . /tmp/judou/
# gcc compiles the fast segmenter's kernel. Before pip 23.1, seqeval builds only with --use-pep517.
RUN apt-get update -qq && apt-get install -qq --no-install-recommends gcc libc6-dev \
    && export JUDOU_REQUIRE_KERNEL=1 \
    && python3 -m venv /opt/judou \
    && cd /tmp/judou \
    && /opt/judou/bin/pip install --no-cache-dir --constraint constraints.txt --no-deps --index-url "$TORCH_INDEX" torch \
    && /opt/judou/bin/pip install --no-cache-dir --constraint constraints.txt --use-pep517 '.[train]' \
    && cd / && rm -r /tmp/judou /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home judou \
    && install --directory --owner judou /minio /s3 /gcs
# KFP's launcher keeps a pod's artifacts in the three folders above.
ENV PATH=/opt/judou/bin:$PATH PYTHONUTF8=1 PYTHONUNBUFFERED=1 GIT_PYTHON_REFRESH=quiet
# Where GKE mounts the driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001
WORKDIR /home/judou
CMD ["judou", "--help"]
