# The command line, on Flink's image for its S3 plugin. From the project's root:
#   mvn -q -DskipTests -pl cli -am package dependency:copy-dependencies -DincludeScope=runtime -DexcludeArtifactIds=flink-hadoop-fs
#   docker build -f deploy/serving/Dockerfile -t millrace-server:flink-2.2 .
FROM flink:2.2.0-java17

WORKDIR /opt/flink
RUN mkdir plugins/s3-fs-hadoop && cp opt/flink-s3-fs-hadoop-*.jar plugins/s3-fs-hadoop/
COPY cli/target/millrace-cli-*.jar cli/target/dependency/ /opt/millrace/

USER 9999:9999
