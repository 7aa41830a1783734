# A session cluster, and `millrace serve` in front of it: kubectl apply -k deploy/serving
# Set the images here, and the dataset and its options in server.yaml. The pods need three Secrets:
#   kubectl -n millrace-serving create secret generic s3-credentials --from-env-file=FILE
#   kubectl -n millrace-serving create secret generic token --from-file=token=FILE
#   kubectl -n millrace-serving create secret tls tls --cert=FILE --key=FILE
# The certificate is for feed.millrace-serving.svc, to which trainers connect, and its key is in PKCS #8.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: millrace-serving
images:
  - name: millrace-job
    newName: registry.example.com/millrace-job
    newTag: flink-2.2
  - name: millrace-server
    newName: registry.example.com/millrace-server
    newTag: flink-2.2
resources:
  - namespace.yaml
  - cluster.yaml
  - server.yaml
configMapGenerator:
  - name: flink-config
    files: [config.yaml]
