package io.millrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorRecord;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.formats.parquet.ParquetColumnarRowInputFormat;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FlinkParquetOracleTest {
    private static final int ROWS = 5000;
    private static final String FIELDS = """
            required int64 id;
            required boolean flag;
            optional double score;
            optional binary name (STRING);
            required int32 day (DATE);
            optional group emb (LIST) { repeated group list { optional float element; } }
            """;
    private static final RowType TYPE = RowType.of(
            new LogicalType[] {
                new BigIntType(),
                new BooleanType(),
                new DoubleType(),
                VarCharType.STRING_TYPE,
                new DateType(),
                new ArrayType(new FloatType())
            },
            new String[] {"id", "flag", "score", "name", "day", "emb"});

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    @Test
    void flinksOwnParquetSourceReadsTheSameValues(@TempDir Path folder) throws Exception {
        Random random = new Random(0);
        Path file = ParquetFiles.write(
                folder.resolve("mixed.parquet"), FIELDS, ROWS, 1200, (row, id) -> fill(row, id, random));

        var format = new ParquetColumnarRowInputFormat<FileSourceSplit>(
                new org.apache.hadoop.conf.Configuration(), TYPE, InternalTypeInfo.of(TYPE), 2048, true, true);
        var oracle = FileSource.forBulkFileFormat(format, new org.apache.flink.core.fs.Path(file.toUri()))
                .build();
        List<String> expected = CLUSTER.environment(1)
                .fromSource(oracle, WatermarkStrategy.noWatermarks(), "flink-parquet")
                .map(FlinkParquetOracleTest::describeRow)
                .executeAndCollect(ROWS + 1);
        List<String> actual = TensorStream.from(
                        CLUSTER.environment(1),
                        TensorSource.builder(file.toString()).build())
                .records()
                .map(FlinkParquetOracleTest::describeRecord)
                .executeAndCollect(ROWS + 1);

        assertThat(actual).hasSize(ROWS).isEqualTo(expected);
    }

    private static void fill(Group row, long id, Random random) {
        row.append("id", id).append("flag", random.nextBoolean()).append("day", random.nextInt(-1000, 30_000));
        if (random.nextInt(5) > 0) {
            row.append("score", random.nextGaussian());
        }
        if (random.nextInt(5) > 0) {
            row.append("name", "né" + random.nextInt(50));
        }
        if (random.nextInt(5) > 0) {
            Group list = row.addGroup("emb");
            for (int left = random.nextInt(6); left > 0; left--) {
                Group element = list.addGroup("list");
                if (random.nextInt(9) > 0) {
                    element.append("element", random.nextFloat());
                }
            }
        }
    }

    private static String describeRow(RowData row) {
        ArrayData emb = row.isNullAt(5) ? null : row.getArray(5);
        return Arrays.asList(
                        row.getLong(0),
                        row.getBoolean(1),
                        row.isNullAt(2) ? null : row.getDouble(2),
                        row.isNullAt(3) ? null : row.getString(3),
                        LocalDate.ofEpochDay(row.getInt(4)),
                        emb == null
                                ? null
                                : IntStream.range(0, emb.size())
                                        .mapToObj(i -> emb.isNullAt(i) ? null : emb.getFloat(i))
                                        .toList())
                .toString();
    }

    private static String describeRecord(TensorRecord record) {
        return record.schema().names().stream().map(record::get).toList().toString();
    }
}
