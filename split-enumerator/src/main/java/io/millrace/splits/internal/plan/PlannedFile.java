package io.millrace.splits.internal.plan;

/**
 * A file in a plan.
 *
 * @param file which file
 * @param firstGroup the number of its first row group, counted through the whole dataset
 * @param groupRows the rows of each of its row groups; 0 for one that the filter rules out
 */
public record PlannedFile(DataFile file, int firstGroup, long[] groupRows) {}
