package io.millrace.tensors.internal.filter;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import org.jspecify.annotations.Nullable;

/** ARRAY_CONTAINS, as in Flink SQL: unknown for a null list, and otherwise true or false, even if it holds nulls. */
final class ContainsProbe implements Probe.Single {
    private final @Nullable ValueSet sought;
    private final Scratch scratch;

    /** How many elements wait in the scratch arrays, where those of many short lists are tested together. */
    private int waiting;

    /** Without a set, it seeks a null. */
    ContainsProbe(@Nullable ValueSet sought, Scratch scratch) {
        this.sought = sought;
        this.scratch = scratch;
    }

    @Override
    public void test(ColumnData data, int[] rows, int count, byte[] truths) {
        ColumnData leaves = data;
        while (isNested(leaves)) {
            leaves = child(leaves);
        }
        for (int i = 0; i < count; i++) {
            if (data.isNull(rows[i])) {
                truths[i] = Truth.UNKNOWN;
            } else {
                truths[i] = Truth.FALSE;
                visit(data, rows[i], i, truths);
            }
        }
        flush(leaves, truths);
    }

    @Override
    public int outcomes(ValueRange range) {
        int ofList = Truth.FALSE | (sought == null ? Truth.TRUE : sought.outcomes(range.bounds()));
        return (range.mayHaveNull() ? Truth.UNKNOWN : 0) | (range.mayHaveValue() ? ofList : 0);
    }

    /** Goes through one list, which is or lies within the row whose truth is {@code truths[owner]}. */
    private void visit(ColumnData data, int row, int owner, byte[] truths) {
        int from = start(data, row);
        int to = start(data, row + 1);
        ColumnData child = child(data);
        boolean nested = isNested(child);
        byte[] validity = child.validity();
        if (validity == null && !nested) {
            enqueue(child, from, to, owner, truths);
            return;
        }
        int offset = child.offset();
        for (int at = from; at < to && truths[owner] == Truth.FALSE; at++) {
            if (validity != null && !Bits.get(validity, offset + at)) {
                truths[owner] = Truth.of(sought == null);
            } else if (nested) {
                visit(child, at, owner, truths);
            } else {
                enqueue(child, at, at + 1, owner, truths);
            }
        }
    }

    /** Has a run of elements, none of them null, tested now or at the next flush. */
    private void enqueue(ColumnData leaves, int from, int to, int owner, byte[] truths) {
        int at = from;
        while (at < to && sought != null && truths[owner] == Truth.FALSE) {
            int count = Math.min(to - at, Scratch.ROWS - waiting);
            for (int i = 0; i < count; i++) {
                scratch.elements[waiting + i] = at + i;
                scratch.owners[waiting + i] = owner;
            }
            at += count;
            waiting += count;
            if (waiting == Scratch.ROWS) {
                flush(leaves, truths);
            }
        }
    }

    private void flush(ColumnData leaves, byte[] truths) {
        int count = waiting;
        waiting = 0;
        if (sought != null) {
            sought.test(leaves, scratch.elements, count, scratch.elementTruths);
            for (int i = 0; i < count; i++) {
                if (scratch.elementTruths[i] == Truth.TRUE) {
                    truths[scratch.owners[i]] = Truth.TRUE;
                }
            }
        }
    }

    private static boolean isNested(ColumnData data) {
        return !(data instanceof FixedData || data instanceof BytesData);
    }

    private static ColumnData child(ColumnData data) {
        return data instanceof FixedListData fixed
                ? fixed.child()
                : Layouts.lists(data).child();
    }

    private static int start(ColumnData data, int row) {
        return data instanceof FixedListData fixed
                ? row * fixed.size()
                : Layouts.lists(data).start(row);
    }
}
