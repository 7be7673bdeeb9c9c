# `judou serve`, beside the MLflow of ../base. The Secret `judou-serve` is made by hand: see docs/serving.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: judou
resources: [server.yaml, autoscaler.yaml, network.yaml]
