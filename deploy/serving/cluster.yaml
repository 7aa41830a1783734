apiVersion: v1
kind: Service
metadata:
  name: jobmanager
spec:
  selector: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: jobmanager}
  ports:
    - {name: rpc, port: 6123}
    - {name: blob, port: 6124}
    - {name: rest, port: 8081}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobmanager
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: jobmanager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: jobmanager}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: jobmanager
          image: millrace-job
          command: [/opt/flink/bin/jobmanager.sh, start-foreground]
          startupProbe: {tcpSocket: {port: 6123}, failureThreshold: 30}
          livenessProbe: {tcpSocket: {port: 6123}, periodSeconds: 30}
          envFrom:
            - secretRef: {name: s3-credentials}
          resources:
            requests: {cpu: 500m, memory: 1600Mi}
            limits: {memory: 1600Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /opt/flink/conf/config.yaml, subPath: config.yaml}
            - {name: log, mountPath: /opt/flink/log}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: flink-config}}
        - {name: log, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: taskmanager
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: taskmanager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: taskmanager}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: taskmanager
          image: millrace-job
          command: [/opt/flink/bin/taskmanager.sh, start-foreground]
          args: ["-Dtaskmanager.host=$(POD_IP)"]
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          envFrom:
            - secretRef: {name: s3-credentials}
          resources:
            requests: {cpu: 2, memory: 3072Mi}
            limits: {memory: 3072Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /opt/flink/conf/config.yaml, subPath: config.yaml}
            - {name: log, mountPath: /opt/flink/log}
            - {name: tmp, mountPath: /tmp}
            - {name: access, mountPath: /etc/millrace, readOnly: true}
      volumes:
        - {name: config, configMap: {name: flink-config}}
        - {name: log, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - name: access
          projected:
            sources: [{secret: {name: token}}, {secret: {name: tls}}]
