package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.TensorTypes;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.Tensor;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.InstantiationUtil;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TensorSourceBuilderTest {
    @TempDir
    Path root;

    @Test
    void chosenColumnsArriveInTheirDeclaredShapes() throws Exception {
        TensorSource source = lists().columns("e.*", "id").shape("emb", 2, 3).build();
        TensorSchema expected = TensorSchema.of()
                .with("emb", TensorType.of(ScalarType.FLOAT32, 2, 3))
                .with("id", ScalarType.INT64);
        assertThat(source.getProducedType()).isEqualTo(TensorTypes.batches(expected));
        Tensor tensor = DrivenEnumerator.readAll(source).get(0).tensor("emb");
        assertThat(tensor.shape()).containsExactly(2, 2, 3);
        assertThat(tensor.toFloatArray()).containsExactly(0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15);
    }

    @Test
    void aRowOfAnotherShapeFailsTheReadNamingFileAndRow() {
        TensorSource source = lists().shape("emb", 5).build();
        assertThatThrownBy(() -> DrivenEnumerator.readAll(source))
                .hasStackTraceContaining(root + "/lists, column 'emb': row 0");
    }

    @Test
    void aSourceReadsTheSameAfterItIsShipped() throws Exception {
        TensorSource source = lists().columns("id", "emb")
                .shape("emb", TensorType.OPEN, 3)
                .epochs(2)
                .shuffleRowGroups(0)
                .readerMemory(MemorySize.ofMebiBytes(8))
                .build();
        assertThat(DrivenEnumerator.readAll(InstantiationUtil.clone(source)))
                .hasSize(2)
                .isEqualTo(DrivenEnumerator.readAll(source));
    }

    @Test
    void aDeclaredSchemaNeedsNoFileUntilTheJobStarts() throws Exception {
        TensorSource source =
                TensorSource.builder(root + "/later").schema(Ids.SCHEMA).build();
        ParquetFiles.idsWithPayload(root.resolve("later/a"), 0, 3, 3, 1);
        assertThat(DrivenEnumerator.readAll(source)).containsExactly(Ids.batch(0, 3, 0));
    }

    @Test
    void onlyEndlessEpochsAreUnbounded() {
        assertThat(lists().epochs(1000).build().getBoundedness()).isEqualTo(Boundedness.BOUNDED);
        assertThat(lists().endlessEpochs().build().getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
    }

    @Test
    void noPathOrABlankOneIsRefused() {
        assertThatThrownBy(() -> TensorSource.builder(List.of())).hasMessageContaining("at least one path");
        assertIllegal(TensorSource.builder(" "), "path cannot be empty");
    }

    @Test
    void missingDataIsRefusedAsTheSourceIsBuilt() {
        assertThatThrownBy(TensorSource.builder(root + "/absent")::build)
                .isInstanceOf(DatasetException.class)
                .hasMessageContaining(root + "/absent does not exist");
    }

    @Test
    void anEmptyOrUnknownChoiceOfColumnsIsRefused() {
        assertThatThrownBy(() -> lists().columns()).hasMessageContaining("at least one column");
        assertThatThrownBy(lists().columns("embb")::build)
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll(root + "/lists", "'embb'");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -2})
    void anImpossibleNumberOfEpochsIsRefused(int epochs) {
        assertIllegal(lists().epochs(epochs), "epochs is " + epochs + ", and must be at least 1");
    }

    @Test
    void anImpossibleShapeIsRefused() {
        assertIllegal(lists().shape("emb", 2, -3), "shape");
        assertIllegal(lists().shape("emb"), "shape");
    }

    @Test
    void aReaderMemoryWithoutRoomIsRefused() {
        assertIllegal(lists().readerMemory(new MemorySize(512)), "reader-memory is 512 bytes");
    }

    @Test
    void aSchemaBesideColumnsOrShapesIsRefused() {
        assertIllegal(lists().schema(Ids.SCHEMA).columns("id"), "Set one or the other");
        assertIllegal(lists().schema(Ids.SCHEMA).shape("emb", 6), "Set one or the other");
    }

    private static void assertIllegal(TensorSourceBuilder builder, String message) {
        assertThatThrownBy(builder::build)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private TensorSourceBuilder lists() {
        String fields =
                "required int64 id; optional int32 other; required group emb (LIST) { repeated group list { required float element; } }";
        Path file = ParquetFiles.write(root.resolve("lists"), fields, 2, 2, (row, i) -> {
            row.add("id", (long) i);
            Group list = row.addGroup("emb");
            IntStream.range(0, 6).forEach(j -> list.addGroup("list").add("element", 10f * i + j));
        });
        return TensorSource.builder(file.toString());
    }
}
