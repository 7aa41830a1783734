package io.millrace.e2e.internal;

import io.millrace.cli.internal.bench.Tally;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.source.TensorSource;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.Path;
import org.apache.flink.formats.parquet.ParquetColumnarRowInputFormat;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * The benchmark's baseline: Flink's vectorized Parquet source into a counting sink, timed as {@code millrace bench}
 * times its passes. It neither shuffles nor batches.
 *
 * <p>Object reuse is on, which spares it a copy of each row. Its reader looks a dictionary-encoded value up only when
 * that is asked for, so to have every column decoded, the sink asks for each.
 */
public final class FlinkBaseline {
    /** What Flink's SQL connector uses. */
    private static final int BATCH_ROWS = 2048;

    /** Depends on every value read, so that the compiler cannot leave the reads out. */
    static int coincidences;

    private FlinkBaseline() {}

    /** Takes a dataset with an int64 {@code id}, a parallelism, a number of warm passes and {@code all} or {@code id} for the columns that the sink asks for. */
    public static void main(String[] args) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        TensorSchema schema = TensorSource.builder(args[0]).build().schema();
        List<Tally.Pass> passes = new ArrayList<>();
        try (EmbeddedFlink flink = new EmbeddedFlink(
                Integer.parseInt(args[1]), new Configuration().set(PipelineOptions.OBJECT_REUSE, true))) {
            for (int pass = 0; pass <= Integer.parseInt(args[2]); pass++) {
                passes.add(measure(flink, args[0], schema, args[3].equals("all")));
            }
        }
        Rates.print(passes);
    }

    private static Tally.Pass measure(EmbeddedFlink flink, String dataset, TensorSchema schema, boolean allColumns) {
        int id = schema.indexOf("id");
        ColumnType[] asked = schema.fields().stream()
                .limit(allColumns ? schema.size() : 0)
                .map(TensorField::type)
                .toArray(ColumnType[]::new);
        Tally<RowData> tally = new Tally<>() {
            @Override
            public void accept(RowData row) {
                long mixed = 0;
                for (int column = 0; column < asked.length; column++) {
                    mixed += row.isNullAt(column) ? 0 : read(row, column, asked[column]);
                }
                if (mixed == Long.MIN_VALUE) {
                    coincidences++;
                }
                count(1, row.getLong(id));
            }
        };
        RowType type = (RowType) DataTypes.ROW(schema.fields().stream()
                        .map(field -> DataTypes.FIELD(field.name(), sqlType(field.type())))
                        .toList())
                .getLogicalType();
        ParquetColumnarRowInputFormat<FileSourceSplit> format = new ParquetColumnarRowInputFormat<>(
                new org.apache.hadoop.conf.Configuration(), type, InternalTypeInfo.of(type), BATCH_ROWS, true, true);
        try (LocalSink<RowData> sink = new LocalSink<>(tally)) {
            StreamExecutionEnvironment env = flink.newEnvironment();
            env.fromSource(
                            FileSource.forBulkFileFormat(format, new Path(FileLister.qualify(dataset)))
                                    .build(),
                            WatermarkStrategy.noWatermarks(),
                            "Parquet")
                    .sinkTo(sink);
            flink.submit(env).join();
        }
        return tally.pass();
    }

    /** Reads a value without boxing it. Of an array it takes only the size, which favours the baseline. */
    private static long read(RowData row, int column, ColumnType type) {
        if (type instanceof ScalarType scalar) {
            return switch (scalar) {
                case INT64 -> row.getLong(column);
                case FLOAT32 -> Float.floatToRawIntBits(row.getFloat(column));
                case FLOAT64 -> Double.doubleToRawLongBits(row.getDouble(column));
                case STRING -> ((BinaryStringData) row.getString(column)).getSizeInBytes();
                default -> row.getInt(column);
            };
        }
        return row.getArray(column).size();
    }

    private static DataType sqlType(ColumnType type) {
        if (type instanceof ListType list) {
            return DataTypes.ARRAY(sqlType(list.element()));
        }
        DataType known = Map.<ColumnType, DataType>of(
                        ScalarType.INT32,
                        DataTypes.INT(),
                        ScalarType.INT64,
                        DataTypes.BIGINT(),
                        ScalarType.FLOAT32,
                        DataTypes.FLOAT(),
                        ScalarType.FLOAT64,
                        DataTypes.DOUBLE(),
                        ScalarType.STRING,
                        DataTypes.STRING(),
                        ScalarType.DATE,
                        DataTypes.DATE())
                .get(type);
        if (known == null) {
            throw new IllegalArgumentException("The baseline has no SQL type for " + type);
        }
        return known;
    }
}
