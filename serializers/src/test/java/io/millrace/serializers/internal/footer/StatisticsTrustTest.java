package io.millrace.serializers.internal.footer;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.schema.SchemaParser;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.junit.jupiter.api.Test;

class StatisticsTrustTest {
    /** What is believed of a chunk of two values. */
    private static ValueStatistics believed(String writer, Type physical, byte[] min, byte[] max, long nulls) {
        FileMetaData footer = new FileMetaData(
                        1,
                        List.of(
                                new SchemaElement("root").setNum_children(1),
                                new SchemaElement("x")
                                        .setType(physical)
                                        .setRepetition_type(FieldRepetitionType.OPTIONAL)),
                        2,
                        List.of())
                .setCreated_by(writer)
                .setColumn_orders(List.of(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ColumnMetaData chunk = new ColumnMetaData()
                .setNum_values(2)
                .setEncodings(List.of(Encoding.PLAIN))
                .setStatistics(
                        new Statistics().setMin_value(min).setMax_value(max).setNull_count(nulls));
        return new StatisticsTrust(footer)
                .of(SchemaParser.parse(footer.getSchema()).leaves().get(0), chunk);
    }

    @Test
    void polarsIsNotBelievedOnTheBoundsOfAChunkOfBytes() {
        byte[] bound = {1, 0, 0, 0};
        assertThat(believed("Polars", Type.BYTE_ARRAY, bound, bound, 0).max()).isNull();
        assertThat(believed("Polars", Type.INT32, bound, bound, 0).max()).isEqualTo(bound);
        assertThat(believed("DuckDB", Type.BYTE_ARRAY, bound, bound, 0).max()).isEqualTo(bound);
    }

    @Test
    void aChunkWithBoundsIsNotAllNullsEvenIfTheBoundsAreDropped() {
        assertThat(believed("any", Type.BYTE_ARRAY, new byte[2000], new byte[2000], 2)
                        .nulls())
                .isEqualTo(ValueStatistics.UNKNOWN);
        assertThat(believed("any", Type.BYTE_ARRAY, null, null, 2).nulls()).isEqualTo(2);
    }
}
