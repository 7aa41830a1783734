# Trainers connect here, and then to the TaskManagers' pods.
apiVersion: v1
kind: Service
metadata:
  name: feed
spec:
  selector: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: server}
  ports:
    - {name: flight, port: 8815}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: server}
  template:
    metadata:
      labels: {app.kubernetes.io/name: millrace, app.kubernetes.io/component: server}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: millrace-server
          command: [java, "-XX:MaxRAMPercentage=70", -cp, "/opt/millrace/*", io.millrace.cli.internal.Main]
          args:
            - serve
            - s3://my-bucket/clicks
            - --shuffle
            - --batch-size=512
            - --world-size=8
            - --cluster=jobmanager:8081
            - --host=0.0.0.0
            - --advertised-host=feed.millrace-serving.svc
            - --data-ports=8816-8847
            - --token-file=/etc/millrace/token
            - --tls-certificate=/etc/millrace/tls.crt
            - --tls-key=/etc/millrace/tls.key
          readinessProbe: {tcpSocket: {port: 8815}}
          envFrom:
            - secretRef: {name: s3-credentials}
          resources:
            requests: {cpu: 500m, memory: 2048Mi}
            limits: {memory: 2048Mi}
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
