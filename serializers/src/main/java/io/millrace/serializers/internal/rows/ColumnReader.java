package io.millrace.serializers.internal.rows;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.binding.Provenance;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.npy.ArrayDecoding;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.convert.Constants;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import org.jspecify.annotations.Nullable;

/** One column of a {@link ColumnsReader}: the stored rows that wait to be decoded, or what the reader knows. */
final class ColumnReader implements AutoCloseable {
    private final ColumnSource source;
    private final OpenRowGroup group;
    private final ColumnDecoder decoder;
    private final boolean varies;
    private final long leastBytes;
    /** The type of binary cells that all decode to tensors of one size; otherwise null. */
    private final @Nullable TensorType uniform;

    private ColumnData waiting;

    ColumnReader(ColumnSource source, OpenRowGroup group) {
        this.source = source;
        this.group = group;
        ColumnType type = source.spec().type();
        Decoding decoding = source instanceof ColumnSource.Stored stored ? stored.decoding() : null;
        decoder = decoding == null ? column -> column : decoding.open(group.memory());
        TensorType fixed = decoding != null
                        && decoding.type() instanceof TensorType tensor
                        && tensor.isFixed()
                        && Layouts.width(tensor.element()) != Layouts.VARIABLE
                ? tensor
                : null;
        varies = decoder.expands() && fixed == null;
        uniform = source instanceof ColumnSource.Stored stored && stored.node().type() == ScalarType.BINARY
                ? fixed
                : null;
        ColumnData shared = source instanceof ColumnSource.Place place
                ? RowPlaces.shared(place.provenance(), group)
                : source instanceof ColumnSource.Constant constant ? constant.value() : null;
        if (shared != null) {
            waiting = shared;
            leastBytes = waiting.sizeInBytes();
        } else {
            waiting = Constants.of(ScalarType.NULL, null);
            // One file's cells may have a fixed shape where the dataset's is open.
            leastBytes = Math.max(
                    Math.max(
                            Layouts.leastBytes(type),
                            Layouts.leastBytes(source.spec().held())),
                    fixed == null ? 0 : Layouts.leastBytes(fixed));
        }
    }

    String name() {
        return source.spec().name();
    }

    /** What every row takes once it is decoded. */
    long leastBytes() {
        return leastBytes;
    }

    /** Whether a row may take much more than that, and than it does as stored. */
    boolean varies() {
        return varies;
    }

    long bytesOf(int row) {
        return waiting.isNull(row) ? 0 : decoder.decodedBytes(waiting, row);
    }

    /** Whether its cells are arrays of one size, which may then share their header. */
    boolean isUniform() {
        return uniform != null && source.spec().decoding() instanceof ArrayDecoding;
    }

    /** Lets the reader strip the header that the last cell had from the next ones, which then need no decoding. */
    void announce(RowGroupReader reader) {
        byte[] header = uniform == null ? null : decoder.plainHeader();
        if (uniform != null && header != null) {
            reader.expectCells(name(), header, (int) Layouts.leastBytes(uniform));
        }
    }

    void load(ColumnData stored) {
        waiting = ((ColumnSource.Stored) source).before().apply(stored);
    }

    /** Decodes the first rows that wait, which are the first of {@code wanted}. */
    ColumnData take(RowSet wanted, int rows) {
        if (source.spec().provenance() == Provenance.ROW_NUMBER) {
            return RowPlaces.numbers(group, wanted, rows);
        }
        if (!(source instanceof ColumnSource.Stored stored)) {
            if (waiting.length() < rows) {
                waiting = Constants.repeat(waiting, rows);
            }
            return waiting.slice(0, rows);
        }
        ColumnData taken = rows == waiting.length() ? waiting : waiting.slice(0, rows);
        waiting = waiting.slice(rows, waiting.length() - rows);
        return stored.after()
                .apply(
                        uniform != null && taken instanceof FixedData stripped
                                ? asTensors(stripped, uniform)
                                : decoder.decode(taken));
    }

    private static ColumnData asTensors(FixedData rows, TensorType type) {
        int size = Layouts.fixedSize(type);
        ColumnData values =
                new FixedData(rows.width() / size, rows.values(), null, rows.offset() * size, rows.length() * size);
        return new FixedListData(size, values, rows.validity(), rows.offset(), rows.length());
    }

    @Override
    public void close() {
        decoder.close();
    }
}
