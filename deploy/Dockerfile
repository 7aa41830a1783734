# Flink with Millrace, the S3 plugin and one job. From the project's root, after `mvn package -DskipTests`:
#   docker build -f deploy/Dockerfile -t millrace-job:flink-2.2 .
#   docker build -f deploy/Dockerfile -t millrace-job:flink-1.20 --build-arg FLINK=1.20.3 --build-arg BUNDLE=flink-1.20 .
ARG FLINK=2.2.0
FROM flink:${FLINK}-java17

ARG BUNDLE=flink-2
ARG JOB_JAR=examples/target/millrace-examples-*.jar

WORKDIR /opt/flink
# Of Flink's two S3 plugins, this one has the recoverable writer that the sink uses.
RUN mkdir plugins/s3-fs-hadoop && cp opt/flink-s3-fs-hadoop-*.jar plugins/s3-fs-hadoop/
COPY bundle/target/millrace-*-${BUNDLE}.jar bundle/target/millrace-*-delta.jar bundle/target/millrace-*-flight.jar lib/
COPY ${JOB_JAR} usrlib/job.jar

# The image's user `flink`, by number, so that Kubernetes can tell that it is not root.
USER 9999:9999
