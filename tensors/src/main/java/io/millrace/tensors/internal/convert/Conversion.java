package io.millrace.tensors.internal.convert;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings a column into another type without changing its values. A row that does not fit is a {@link BadRowException}.
 */
@FunctionalInterface
public interface Conversion {
    Conversion NONE = column -> column;

    ColumnData apply(ColumnData column);

    default Conversion then(Conversion next) {
        return this == NONE ? next : next == NONE ? this : column -> next.apply(apply(column));
    }

    /** The conversion between two types, or null if that would need more than is allowed. */
    static @Nullable Conversion between(ColumnType from, ColumnType to, Set<Allowance> allowed) {
        if (from.equals(to)) {
            return NONE;
        } else if (from == ScalarType.NULL) {
            return column -> Constants.nulls(to, column.length());
        } else if (from instanceof TensorType || to instanceof TensorType) {
            return TensorConversions.between(from, to, allowed);
        } else if (from instanceof ListType a && to instanceof ListType b) {
            return NestedConversions.ofElements(between(a.element(), b.element(), allowed));
        } else if (from instanceof MapType && to instanceof MapType) {
            return between(Layouts.storage(from), Layouts.storage(to), allowed);
        } else if (from instanceof StructType a && to instanceof StructType b) {
            return NestedConversions.ofFields(a, b, allowed);
        }
        return ValueConversions.between(from, to, allowed);
    }
}
