package io.millrace.splits.internal.order;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.binding.Provenance;
import io.millrace.serializers.internal.footer.ChunkFigures;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.images.ImageDecoding;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * What a footer suggests of the cost of a row group. The order that a seed gives depends on these estimates, so the way
 * to make them never changes. For that reason a struct counts with all its stored fields, even if fewer are read.
 *
 * @param bytes what all its rows take in memory
 * @param cutBytes what is read once more for each cut through it: of each column a page, the dictionary where that page
 *     needs it, and an allowance for the request
 */
public record GroupFigures(long bytes, long cutBytes) {
    private static final int REQUEST_BYTES = 32 << 10;

    /** How much an image of unknown size is taken to grow when it is decoded. */
    private static final int IMAGE_GROWTH = 10;

    /** The true length would make the order depend on where the dataset lies. */
    private static final int FILE_NAME_BYTES = 128;

    /** For the columns that are returned, where a row holds as many values of each as {@code copies} says. */
    public static GroupFigures of(RowGroupInfo group, List<ColumnSource> columns, IntUnaryOperator copies) {
        double bytes = 0;
        double cutBytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            bytes += bytesOf(group, columns.get(i)) * copies.applyAsInt(i);
            if (columns.get(i) instanceof ColumnSource.Stored stored) {
                for (Node.Leaf leaf : stored.whole().leaves()) {
                    cutBytes += cutBytesOf(group.chunks().get(leaf.index()));
                }
            }
        }
        return new GroupFigures((long) bytes, (long) cutBytes);
    }

    /** What one column of a row group takes in memory. */
    public static double bytesOf(RowGroupInfo group, ColumnSource column) {
        double least = (double) Layouts.leastBytes(column.spec().type()) * group.rows();
        if (column instanceof ColumnSource.Constant constant) {
            return Math.max(least, (double) constant.value().sizeInBytes() * group.rows());
        } else if (column instanceof ColumnSource.Place place) {
            return place.provenance() == Provenance.FILE ? (double) FILE_NAME_BYTES * group.rows() : least;
        } else if (column.spec().type() instanceof TensorType tensor
                && tensor.isFixed()
                && Layouts.width(tensor.element()) > 0) {
            return least;
        }
        ColumnSource.Stored stored = (ColumnSource.Stored) column;
        double bytes = 0;
        for (Node.Leaf leaf : stored.whole().leaves()) {
            ChunkInfo chunk = group.chunks().get(leaf.index());
            int width = Layouts.width(leaf.type());
            long valueBytes =
                    chunk.figures().valueBytes() > 0 ? chunk.figures().valueBytes() : chunk.uncompressedLength();
            bytes += width == Layouts.VARIABLE ? valueBytes + 4.0 * chunk.entries() : (double) width * chunk.entries();
            bytes += 4.0 * leaf.maxRepetition() * group.rows();
        }
        return Math.max(least, stored.decoding() instanceof ImageDecoding ? IMAGE_GROWTH * bytes : bytes);
    }

    private static double cutBytesOf(ChunkInfo chunk) {
        ChunkFigures figures = chunk.figures();
        double dictionary = (double) Math.min(figures.dictionaryLength(), chunk.length());
        double stored = (chunk.length() - dictionary + dictionary * figures.codedPages()) / figures.pages();
        return REQUEST_BYTES + stored * chunk.uncompressedLength() / Math.max(1, chunk.length());
    }
}
