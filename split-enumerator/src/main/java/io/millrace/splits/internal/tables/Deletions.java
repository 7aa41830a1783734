package io.millrace.splits.internal.tables;

/**
 * The rows that a table has deleted from one of its files.
 *
 * @param count how many they are
 * @param descriptor all that the table's format needs to load them, on any machine; savepoints hold it
 */
public record Deletions(long count, String descriptor) {}
