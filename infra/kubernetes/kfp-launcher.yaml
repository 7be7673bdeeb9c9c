# Tells KFP's launcher, which moves each stage's inputs and outputs, how to reach your bucket.
# Put in your store's endpoint and region, and then:
#   kubectl -n kubeflow patch configmap kfp-launcher --patch-file infra/kubernetes/kfp-launcher.yaml
data:
  providers: |
    s3:
      default:
        endpoint: s3.amazonaws.com
        region: us-east-1
        disableSSL: false
        credentials:
          fromEnv: false
          secretRef:
            secretName: judou
            accessKeyKey: AWS_ACCESS_KEY_ID
            secretKeyKey: AWS_SECRET_ACCESS_KEY
