# Copy this folder, and name your own image and models.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: judou
resources: [../../serving]
images:
  - {name: judou-serve, newName: registry.example/judou, newTag: 0.1.0-serve}
patches:
  - target: {kind: Deployment, name: judou-serve}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/args
        value:
          - --model=models:/segmenter-fast@champion
