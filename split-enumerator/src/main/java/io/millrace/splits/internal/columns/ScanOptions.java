package io.millrace.splits.internal.columns;

/**
 * How a dataset's footers are read.
 *
 * @param memoryLimit what one may take
 * @param mergesAll whether the schema comes from all of them, however many they are
 * @param skipsDamaged whether a file without a sound one is left out, rather than refused
 */
public record ScanOptions(long memoryLimit, boolean mergesAll, boolean skipsDamaged) {}
