"""Fetches what the cluster tests start, and prints where each part is."""

import components
import hadoop
import kubernetes
import s3

if __name__ == "__main__":
    for part in [
        *(components.flink(version) for version in components.FLINKS),
        components.conda("seaweedfs"),
        *(s3.plugin(kind) for kind in ("hadoop", "presto")),
        hadoop.jars(),
        hadoop.kdc_jars(),
        kubernetes.programs(),
        kubernetes.operator_api(),
    ]:
        print(part)
