apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: judou-serve
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: judou-serve}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    # A pod answers short requests on one core, which is what it asks for.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
