"""Python values to a dataset, through the JVM's sink."""
