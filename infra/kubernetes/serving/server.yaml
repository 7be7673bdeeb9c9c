apiVersion: v1
kind: Service
metadata:
  name: judou-serve
spec:
  selector: {app: judou-serve}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: judou-serve
spec:  # the autoscaler sets the replicas
  selector:
    matchLabels: {app: judou-serve}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: judou-serve}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set MLFLOW_PORT, which MLflow reads
      terminationGracePeriodSeconds: 45  # --drain, and then 30 s for the requests in hand
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: serve
          image: judou-serve
          command:
            - judou
            - serve
            - --host=0.0.0.0
            - --port=8000
            - --threads=2  # the default would count the node's cores
            - --drain=10  # the Service goes on sending requests for a moment after SIGTERM
          args: [--model=builtin:segmenter]
          env:
            - {name: MLFLOW_TRACKING_URI, value: "http://mlflow.judou:5000"}
            - name: JUDOU_SERVE_TOKEN
              valueFrom:
                secretKeyRef: {name: judou-serve, key: token}
          ports: [{name: http, containerPort: 8000}]
          startupProbe:
            httpGet: &live {path: /v2/health/live, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /v2/health/ready, port: http}
            timeoutSeconds: 5
          livenessProbe: {httpGet: *live, timeoutSeconds: 5, failureThreshold: 6}
          resources:
            # A swap holds two versions for a moment. The large models need more than this.
            requests: {cpu: "1", memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: downloads, mountPath: /tmp}]
      volumes:
        - name: downloads
          emptyDir: {sizeLimit: 4Gi}
