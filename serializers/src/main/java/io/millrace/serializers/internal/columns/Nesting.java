package io.millrace.serializers.internal.columns;

/**
 * The lists and nulls around one leaf's values in one batch.
 *
 * @param slots for each depth, how many there are: rows at depth 0, then the elements of each list in turn
 * @param offsets for each depth but the last, where each slot's elements begin at the next
 * @param validity by definition level, a bitmap for the node that is defined there, or null if it has no nulls
 * @param values how many slots of the last depth hold a value
 */
record Nesting(int[] slots, int[][] offsets, byte[][] validity, int values) {}
