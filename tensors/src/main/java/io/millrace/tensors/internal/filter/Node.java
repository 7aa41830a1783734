package io.millrace.tensors.internal.filter;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.layout.Batches;
import java.util.List;
import java.util.function.Function;

/** A part of a bound filter. It has two outcomes, not three: {@link Binder} leaves nulls and NOT to the leaves. */
sealed interface Node {
    /** Sets {@link Scratch#passes} for some rows of one chunk. */
    void test(TensorBatch batch, int[] rows, int count);

    Verdict judge(Function<String, ValueRange> ranges);

    /** The same verdict on any rows. It is SOME only in a filter that is partly bound. */
    record Settled(Verdict verdict, Scratch scratch) implements Node {
        @Override
        public void test(TensorBatch batch, int[] rows, int count) {
            for (int i = 0; i < count; i++) {
                scratch.passes[Scratch.slot(rows[i])] = verdict == Verdict.ALL;
            }
        }

        @Override
        public Verdict judge(Function<String, ValueRange> ranges) {
            return verdict;
        }
    }

    /** Passes if all terms do, or if any does. A term sees only the rows that those before it left open. */
    record Junction(boolean all, List<Node> terms, int[] open, Scratch scratch) implements Node {
        @Override
        public void test(TensorBatch batch, int[] rows, int count) {
            boolean[] passes = scratch.passes;
            int[] tested = rows;
            int left = count;
            for (int term = 0; term < terms.size() && left > 0; term++) {
                terms.get(term).test(batch, tested, left);
                int still = 0;
                for (int i = 0; i < left; i++) {
                    int row = tested[i];
                    open[still] = row;
                    still += passes[Scratch.slot(row)] == all ? 1 : 0;
                }
                tested = open;
                left = still;
            }
        }

        @Override
        public Verdict judge(Function<String, ValueRange> ranges) {
            Verdict result = all ? Verdict.ALL : Verdict.NONE;
            for (Node term : terms) {
                Verdict verdict = term.judge(ranges);
                if (verdict == (all ? Verdict.NONE : Verdict.ALL)) {
                    return verdict;
                } else if (verdict == Verdict.SOME) {
                    result = verdict;
                }
            }
            return result;
        }
    }

    /** Passes if a probe of one or two columns gives one of the wanted truths. With one, it is both of them. */
    record Leaf(Probe probe, int wanted, Place first, Place second, Scratch scratch) implements Node {
        record Place(String name, int index) {}

        @Override
        public void test(TensorBatch batch, int[] rows, int count) {
            byte[] truths = scratch.truths;
            boolean[] passes = scratch.passes;
            probe.test(Batches.column(batch, first.index), Batches.column(batch, second.index), rows, count, truths);
            for (int i = 0; i < count; i++) {
                passes[Scratch.slot(rows[i])] = (truths[i] & wanted) != 0;
            }
        }

        @Override
        public Verdict judge(Function<String, ValueRange> ranges) {
            ValueRange a = ranges.apply(first.name);
            ValueRange b = ranges.apply(second.name);
            int possible;
            if (a.exact() && b.exact()) {
                probe.test(requireNonNull(a.bounds()), requireNonNull(b.bounds()), new int[1], 1, scratch.truths);
                possible = scratch.truths[0];
            } else {
                possible = probe.outcomes(a, b);
            }
            if ((possible & wanted) == 0) {
                return Verdict.NONE;
            }
            return (possible & ~wanted) == 0 ? Verdict.ALL : Verdict.SOME;
        }
    }
}
