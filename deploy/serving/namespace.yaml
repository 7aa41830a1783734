apiVersion: v1
kind: Namespace
metadata:
  name: millrace-serving
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Flink's ports ask for no credentials, so other namespaces may reach only the Flight ports, which need the token.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: flight-only
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
    - from:
        - namespaceSelector: {}
      ports:
        - {port: 8815, endPort: 8847}
