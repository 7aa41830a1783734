package io.millrace.source;

import static io.millrace.source.Steps.kb;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.tensors.LastBatch;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.MemorySize;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepOptionsTest {
    @TempDir
    Path root;

    @BeforeEach
    void writeFile() {
        ParquetFiles.ids(root.resolve("a"), 0, 10, 10);
    }

    @Test
    void illegalOptionsAreRefusedByName() {
        assertIllegal(builder().worldSize(0), "world-size is 0, and must be");
        assertIllegal(builder().batchSize(1).worldSize(1 << 30), "must be from 1 to 1000000.");
        assertIllegal(builder().rank(1), "rank is 1, so also set world-size");
        assertIllegal(builder().worldSize(4).rank(-1), "rank is -1, and must be from 0 to 3");
        assertIllegal(builder().batchSize(0), "batch-size is 0, and must be at least 1.");
        assertIllegal(builder().batchSize(1 << 20).worldSize(1 << 11), "batch-size times world-size");
        assertIllegal(builder().startStep(-1), "start-step is -1, and must be at least 0.");
        assertIllegal(builder().shuffle(0).shuffleMemory(new MemorySize(64)), "at least 1kb");
        assertIllegal(
                builder()
                        .startStep(0)
                        .startPosition(builder().batchSize(2).build().plan().positionAfter(0)),
                "Set one or the other");
        assertIllegal(builder().cacheDir("s3://bucket").cacheSize(kb(1024)), "cache-dir is s3://bucket");
    }

    @Test
    void illegalWeightsAreRefused() {
        assertIllegal(builder().weights(1, 2), "one number for each of the 1 paths");
        for (double weight : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertIllegal(twice().weights(1, weight), "each must be a number above 0");
        }
        assertIllegal(twice().weights(1, 1e-6), "less than a 100,000th");
        assertIllegal(twice().weights(Double.MIN_VALUE, Double.MAX_VALUE), "less than a 100,000th");
    }

    @Test
    void paddingCannotHideAStoredColumn() {
        ParquetFiles.write(root.resolve("a"), "required int32 _padding;", 1, 1, (row, i) -> row.add(0, i));
        assertIllegal(builder().lastBatch(LastBatch.PAD), "'_padding'");
    }

    @Test
    void onlyASourceOfStepsHasAPlan() {
        assertThatThrownBy(builder().shuffleRowGroups(1).build()::plan)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("has no steps");
        assertThat(List.of(
                        builder().batchSize(512),
                        builder().lastBatch(LastBatch.KEEP),
                        builder().worldSize(1)))
                .allMatch(builder -> builder.build().plan().stepsPerEpoch() == 1);
    }

    private static void assertIllegal(TensorSourceBuilder builder, String message) {
        assertThatThrownBy(builder::build)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private TensorSourceBuilder twice() {
        return TensorSource.builder(root.toString(), root.toString());
    }

    private TensorSourceBuilder builder() {
        return TensorSource.builder(root.toString());
    }
}
