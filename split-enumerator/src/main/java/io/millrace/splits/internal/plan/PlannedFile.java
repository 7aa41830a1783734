package io.millrace.splits.internal.plan;

/**
 * A file in a plan.
 *
 * @param file which file
 * @param firstGroup the number of its first row group, counted through the whole dataset
 * @param groupRows the rows of each of its row groups
 */
public record PlannedFile(DataFile file, int firstGroup, long[] groupRows) {}
