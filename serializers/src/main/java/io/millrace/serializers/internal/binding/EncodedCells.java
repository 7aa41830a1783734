package io.millrace.serializers.internal.binding;

import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.convert.Conversion;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.StructData;
import io.millrace.tensors.internal.values.JavaValues;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the encoded cells in a stored column: a binary one, or Hugging Face's struct of {@code bytes} and {@code path}. */
public final class EncodedCells {
    private static final String BYTES = "bytes";
    private static final String PATH = "path";

    private EncodedCells() {}

    /** The binary leaf that holds a column's cells, if it has one. */
    public static @Nullable Node bytesOf(FileSchema file, String name) {
        FileSchema.Entry entry = file.find(name);
        if (entry != null && entry.node() instanceof Node.Group) {
            entry = file.find(name + "." + BYTES);
        }
        return entry != null && entry.node().type() == ScalarType.BINARY ? entry.node() : null;
    }

    /** What makes a binary column of a stored one, or null if it holds no cells. Strings count only if so asked. */
    public static @Nullable Conversion of(ColumnType stored, boolean takesText) {
        if (!(stored instanceof StructType struct)) {
            return stored == ScalarType.STRING && !takesText
                    ? null
                    : Conversion.between(stored, ScalarType.BINARY, Set.of());
        }
        TensorSchema fields = new TensorSchema(struct.fields());
        Conversion bytes = fields.contains(BYTES) ? of(fields.type(BYTES), takesText) : null;
        if (bytes == null) {
            return null;
        }
        return column -> {
            List<ColumnData> children = ((StructData) column).children();
            ColumnData cells = bytes.apply(children.get(fields.indexOf(BYTES)));
            if (fields.contains(PATH) && cells.validity() != null) {
                refuseReferences(cells, fields.type(PATH), children.get(fields.indexOf(PATH)));
            }
            return cells;
        };
    }

    /** Such a row has an image, though not here, so a null would hide a loss. */
    private static void refuseReferences(ColumnData cells, ColumnType pathType, ColumnData paths) {
        for (int row = 0; row < cells.length(); row++) {
            if (cells.isNull(row) && !paths.isNull(row)) {
                throw new BadRowException(
                        row,
                        "has no bytes, only the path '" + JavaValues.get(pathType, paths, row)
                                + "', and Millrace opens no file that a cell names. Write the dataset with the files embedded");
            }
        }
    }
}
