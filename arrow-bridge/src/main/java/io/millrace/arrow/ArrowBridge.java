package io.millrace.arrow;

import io.millrace.arrow.internal.FieldChecks;
import io.millrace.arrow.internal.FieldReader;
import io.millrace.arrow.internal.FieldWriter;
import io.millrace.arrow.internal.Rows;
import io.millrace.arrow.internal.VectorReader;
import io.millrace.arrow.internal.VectorWriter;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Copies batches to and from arrow-vector. The two sides never share memory, so a batch outlives the root it came from.
 *
 * <p>A tensor of a fixed shape is Arrow's canonical extension {@code arrow.fixed_shape_tensor}, and one with open
 * dimensions is {@code arrow.variable_shape_tensor}. Both are written as field metadata on their storage type; nothing
 * is registered with Arrow. Tensors of strings, binaries or nulls go out as nested lists, and so come back as lists.
 *
 * <p>Whatever cannot be copied is refused with an {@link IllegalArgumentException} that names the column and the cause.
 */
public final class ArrowBridge {
    private ArrowBridge() {}

    /** The Arrow schema of such batches. Every field is nullable, but for a map's entries and keys. */
    public static Schema toArrow(TensorSchema schema) {
        List<Field> fields = new ArrayList<>();
        for (TensorField field : schema.fields()) {
            try {
                fields.add(FieldWriter.field(field.name(), field.type()));
            } catch (IllegalArgumentException e) {
                throw inColumn(field, e);
            }
        }
        return new Schema(fields);
    }

    /**
     * The schema of the batches that {@link #fromArrow(VectorSchemaRoot)} gives.
     *
     * <p>Large and view types become their plain kind. Fixed-size lists of single values, at any depth, become tensors;
     * other fixed-size lists become lists. An extension other than the two tensors is read as its storage type.
     * Dimension names and other metadata are left behind.
     */
    public static TensorSchema fromArrow(Schema schema) {
        return new TensorSchema(FieldReader.fields(schema.getFields(), "Column"));
    }

    /** A copy of the batch, which the caller closes. If the copy fails, its memory is released. */
    public static VectorSchemaRoot toArrow(TensorBatch batch, BufferAllocator allocator) {
        VectorSchemaRoot root = VectorSchemaRoot.create(toArrow(batch.schema()), allocator);
        fill(batch, root);
        return root;
    }

    /**
     * Replaces the rows of a root whose schema came from {@link #toArrow(TensorSchema)}, such as the root of an
     * {@code ArrowStreamWriter}. A root of another schema is refused and left as it is; any later failure leaves it empty.
     */
    public static void copyInto(TensorBatch batch, VectorSchemaRoot root) {
        FieldChecks.requireEqual(
                toArrow(batch.schema()).getFields(), root.getSchema().getFields());
        root.clear();
        fill(batch, root);
    }

    /** A copy of the root's rows, as a batch of epoch 0. The root stays open. */
    public static TensorBatch fromArrow(VectorSchemaRoot root) {
        TensorSchema schema = fromArrow(root.getSchema());
        Rows rows = Rows.first(root.getRowCount());
        ColumnData[] columns = new ColumnData[schema.size()];
        for (int i = 0; i < columns.length; i++) {
            TensorField field = schema.fields().get(i);
            try {
                FieldChecks.requireDescribes(
                        root.getSchema().getFields().get(i), root.getVector(i).getField());
                columns[i] = VectorReader.read(field.type(), root.getVector(i), rows);
            } catch (IllegalArgumentException e) {
                throw inColumn(field, e);
            }
        }
        return Batches.of(schema, columns, root.getRowCount(), 0);
    }

    private static void fill(TensorBatch batch, VectorSchemaRoot root) {
        try {
            for (int i = 0; i < batch.schema().size(); i++) {
                TensorField field = batch.schema().fields().get(i);
                try {
                    VectorWriter.write(field.type(), Batches.column(batch, i), root.getVector(i));
                } catch (IllegalArgumentException e) {
                    throw inColumn(field, e);
                }
            }
            root.setRowCount(batch.rowCount());
        } catch (RuntimeException | Error e) {
            root.clear();
            throw e;
        }
    }

    private static IllegalArgumentException inColumn(TensorField field, IllegalArgumentException cause) {
        return new IllegalArgumentException("Column '" + field.name() + "': " + cause.getMessage(), cause);
    }
}
