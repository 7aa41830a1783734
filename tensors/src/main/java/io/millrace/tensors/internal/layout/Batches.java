package io.millrace.tensors.internal.layout;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

/** Lets Millrace's other modules reach a batch's buffers, which the public API keeps read-only. */
public final class Batches {
    private static final MethodHandle CREATE;
    private static final VarHandle COLUMNS;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(TensorBatch.class, MethodHandles.lookup());
            CREATE = lookup.findConstructor(
                    TensorBatch.class,
                    MethodType.methodType(
                            void.class, TensorSchema.class, ColumnData[].class, int.class, int.class, int.class));
            COLUMNS = lookup.findVarHandle(TensorBatch.class, "columns", ColumnData[].class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("TensorBatch does not match this class", e);
        }
    }

    private Batches() {}

    /** Wraps the columns, which must be laid out as {@link Layouts} says. The caller gives up the array. */
    public static TensorBatch of(TensorSchema schema, ColumnData[] columns, int rows, int epoch) {
        try {
            return (TensorBatch) CREATE.invokeExact(schema, columns, rows, epoch, epoch);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public static ColumnData column(TensorBatch batch, int index) {
        return ((ColumnData[]) COLUMNS.get(batch))[index];
    }
}
