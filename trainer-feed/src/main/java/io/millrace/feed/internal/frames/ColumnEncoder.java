package io.millrace.feed.internal.frames;

import io.millrace.arrow.internal.MapKeys;
import io.millrace.arrow.internal.NestedLists;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lays the parts of one column end to end, in Arrow's buffers. Only offsets, validity and booleans are rewritten. */
final class ColumnEncoder {
    private ColumnEncoder() {}

    static void encode(ColumnType type, List<ColumnData> parts, Body body) {
        if (type instanceof TensorType tensor && NestedLists.standInFor(tensor)) {
            encode(NestedLists.type(tensor), each(parts, part -> NestedLists.data(tensor, part)), body);
            return;
        }
        int rows = Math.toIntExact(parts.stream().mapToLong(ColumnData::length).sum());
        if (type == ScalarType.NULL) {
            body.node(rows, rows);
            return;
        }
        int nulls = parts.stream().mapToInt(ColumnData::nullCount).sum();
        body.node(rows, nulls);
        body.buffer(nulls == 0 ? Bytes.EMPTY : Bits.joinValidity(parts, rows));
        ColumnData first = parts.get(0);
        if (type == ScalarType.BOOL) {
            body.buffer(bits(parts, rows));
        } else if (first instanceof FixedData) {
            for (ColumnData part : parts) {
                FixedData fixed = (FixedData) part;
                body.append(fixed.values(), fixed.position(0), fixed.length() * fixed.width());
            }
            body.endBuffer();
        } else if (first instanceof BytesData) {
            body.buffer(offsets(parts, rows));
            for (ColumnData part : parts) {
                BytesData bytes = (BytesData) part;
                body.append(bytes.values(), bytes.start(0), bytes.start(bytes.length()) - bytes.start(0));
            }
            body.endBuffer();
        } else {
            encodeNested(type, parts, rows, body);
        }
    }

    private static void encodeNested(ColumnType type, List<ColumnData> parts, int rows, Body body) {
        if (parts.get(0) instanceof ListData) {
            if (type instanceof MapType) {
                parts.forEach(part -> MapKeys.require((ListData) part));
            }
            body.buffer(offsets(parts, rows));
            encode(((ListType) Layouts.storage(type)).element(), each(parts, Layouts::elements), body);
        } else if (parts.get(0) instanceof FixedListData) {
            encode(((TensorType) type).element(), each(parts, Layouts::elements), body);
        } else {
            List<TensorField> fields = ((StructType) Layouts.storage(type)).fields();
            for (int i = 0; i < fields.size(); i++) {
                int field = i;
                encode(
                        fields.get(i).type(),
                        each(parts, part -> ((StructData) part).children().get(field)),
                        body);
            }
        }
    }

    private static List<ColumnData> each(List<ColumnData> parts, UnaryOperator<ColumnData> function) {
        return parts.stream().map(function).toList();
    }

    private static byte[] offsets(List<ColumnData> parts, int rows) {
        byte[] target = new byte[Bytes.arrayLength(4 * (rows + 1L))];
        int at = 0;
        int end = 0;
        for (ColumnData part : parts) {
            int[] own = part instanceof BytesData bytes ? bytes.offsets() : ((ListData) part).offsets();
            int first = part.offset();
            int length = part.length();
            int shift = end - own[first];
            for (int row = 1; row <= length; row++) {
                Bytes.putInt(target, 4 * (at + row), own[first + row] + shift);
            }
            at += length;
            end = Math.addExact(end, own[first + length] - own[first]);
        }
        return target;
    }

    private static byte[] bits(List<ColumnData> parts, int rows) {
        byte[] bits = new byte[Bits.bytesFor(rows)];
        int at = 0;
        for (ColumnData part : parts) {
            byte[] values = ((FixedData) part).values();
            for (int row = part.offset(), end = row + part.length(); row < end; row++, at++) {
                bits[at >>> 3] |= (byte) ((values[row] == 0 ? 0 : 1) << (at & 7));
            }
        }
        return bits;
    }
}
