name: image

on:
  push:
    branches: [main]
    paths: [infra/Dockerfile, constraints.txt, pyproject.toml, "src/**", "components/**", "pipelines/**"]
  pull_request:
    paths: [infra/Dockerfile, constraints.txt]

permissions:
  contents: read
  packages: write

jobs:
  image:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - {name: cpu, target: stages, torch: "https://download.pytorch.org/whl/cpu", command: judou}
          - {name: cuda, target: stages, torch: "https://pypi.org/simple", command: judou}
          - {name: mlflow, target: mlflow, torch: "", command: mlflow}
          - {name: serve, target: serve, torch: "", command: judou}
    env:
      TAG: ghcr.io/${{ github.repository }}:${{ github.sha }}-${{ matrix.name }}
      TARGET: ${{ matrix.target }}
      TORCH_INDEX: ${{ matrix.torch }}
      COMMAND: ${{ matrix.command }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          docker build --file infra/Dockerfile --target "$TARGET" --build-arg TORCH_INDEX --tag "${TAG,,}" .
          docker run --rm "${TAG,,}" "$COMMAND" --help
      - name: Push
        if: github.event_name == 'push'
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          docker push "${TAG,,}"
          docker inspect --format '{{index .RepoDigests 0}}' "${TAG,,}" >> "$GITHUB_STEP_SUMMARY"
