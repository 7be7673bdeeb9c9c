apiVersion: v1
kind: Service
metadata:
  name: mlflow
spec:
  selector: {app: mlflow}
  ports: [{name: http, port: 5000, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlflow
spec:
  selector:
    matchLabels: {app: mlflow}
  template:
    metadata:
      labels: {app: mlflow}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set MLFLOW_PORT, which MLflow reads
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: judou-mlflow
          command: [mlflow, server]
          args:
            - --host=0.0.0.0
            - --port=5000
            - --workers=2
            - --backend-store-uri=postgresql+psycopg2://mlflow@postgres:5432/mlflow
            # Clients send artifacts through the server, and need no S3 keys for them.
            - --artifacts-destination=$(ARTIFACTS)
            # Any other name passes /health, and gets 403 from the API.
            - --allowed-hosts=mlflow.judou:5000,mlflow.judou.svc.cluster.local:5000,127.0.0.1:*,$(OUTSIDE_HOST)
            # A browser names the page's origin in each POST, and any but localhost gets 403.
            - --cors-allowed-origins=https://$(OUTSIDE_HOST),http://$(OUTSIDE_HOST)
          env:
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
            # For S3 stores other than AWS's.
            - {name: AWS_REQUEST_CHECKSUM_CALCULATION, value: when_required}
            - {name: AWS_RESPONSE_CHECKSUM_VALIDATION, value: when_required}
          envFrom:
            - configMapRef: {name: mlflow}
            - secretRef: {name: mlflow}
          ports: [{name: http, containerPort: 5000}]
          startupProbe:
            httpGet: &health {path: /health, port: http}
            failureThreshold: 30
          readinessProbe: {httpGet: *health, timeoutSeconds: 5}
          livenessProbe: {httpGet: *health, timeoutSeconds: 5, failureThreshold: 6}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {cpu: "2", memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
