package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class TensorRecordTest {
    private final TensorBatch batch = TensorBatch.builder(TensorSchema.of()
                    .with("label", INT64)
                    .with("seen", BOOL)
                    .with("name", STRING)
                    .with("emb", TensorType.of(FLOAT32, 2)))
            .addRow(1, false, null, null)
            .addRow(2, true, "b", new float[] {3, 4})
            .build()
            .withEpoch(3);

    @Test
    void aRecordReadsItsOwnRowByName() {
        TensorRecord record = batch.record(1);

        assertThat(record.epoch()).isEqualTo(3);
        assertThat(record.getInt("label")).isEqualTo(2);
        assertThat(record.getLong("label")).isEqualTo(2);
        assertThat(record.getFloat("label")).isEqualTo(2);
        assertThat(record.getDouble("label")).isEqualTo(2);
        assertThat(record.getBoolean("seen")).isTrue();
        assertThat(record.getString("name")).isEqualTo("b");
        assertThat(record.getBytes("name")).isEqualTo(ByteBuffer.wrap(new byte[] {'b'}));
        assertThat(record).hasToString("{label=2, seen=true, name=b, emb=[3.0, 4.0]}");
    }

    @Test
    void aRecordsTensorHasNoDimensionForTheRow() {
        assertThat(batch.record(1).tensor("emb").shape()).containsExactly(2);
        assertThat(batch.record(1).tensor("label").shape()).isEmpty();
        assertThat(batch.record(1).tensor("label").getDouble()).isEqualTo(2);
    }

    @Test
    void aNullTensorNeedsAFillValue() {
        assertThat(batch.record(0).isNull("emb")).isTrue();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.record(0).tensor("emb"))
                .withMessageContaining("Column 'emb'");
        assertThat(batch.record(0).tensor("emb", 7).toFloatArray()).containsExactly(7, 7);
    }

    @Test
    void anUnknownNameGetsASuggestionOrTheChoices() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.record(0).get("lable"))
                .withMessage("There is no column 'lable'. Did you mean 'label'?");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.record(0).get("timestamp"))
                .withMessageEndingWith("The choices are: label, seen, name, emb.");
    }

    @Test
    void recordsAreEqualByValueAndEpochWhateverTheirBatch() {
        TensorRecord copy = batch.take(1).record(0);

        assertThat(batch.record(1))
                .isEqualTo(copy)
                .hasSameHashCodeAs(copy)
                .isNotEqualTo(batch.record(0))
                .isNotEqualTo(batch.withEpoch(4).record(1));
    }
}
