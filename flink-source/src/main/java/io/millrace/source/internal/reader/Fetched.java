package io.millrace.source.internal.reader;

import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.tensors.TensorBatch;

/** A decoded batch, and its split as it will stand once that batch is emitted. */
record Fetched(TensorBatch batch, RowSplit after) {}
