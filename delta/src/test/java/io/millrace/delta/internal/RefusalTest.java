package io.millrace.delta.internal;

import static io.millrace.delta.internal.Tables.assertRefused;
import static io.millrace.delta.internal.Tables.commit;
import static io.millrace.delta.internal.Tables.copy;
import static io.millrace.delta.internal.Tables.data;
import static io.millrace.delta.internal.Tables.edit;
import static io.millrace.delta.internal.Tables.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
    private static final String ID_TYPE = "\\\"long\\\"";

    @TempDir
    Path folder;

    private Path table;

    @BeforeEach
    void copyATableWithoutCheckpoints() throws IOException {
        table = copy("delta-deletion-vectors-inline", folder.resolve("t"));
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 2, 5})
    void aMissingVersionIsRefusedWithThoseThatExist(long version) {
        assertThatThrownBy(() -> open(data("delta-v2-checkpoint"), version))
                .isInstanceOf(DatasetException.class)
                .hasMessageEndingWith("it has no version " + version + ". Its versions are 3 to 4.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timeCrystals",
                "catalogManaged",
                "catalogOwned-preview",
                "variantShredding",
                "variantShredding-preview",
                "geospatial"
            })
    void aReaderFeatureThatWeCannotHonourIsRefusedByName(String feature) throws IOException {
        edit(table, 0, "Features\":[", "Features\":[\"" + feature + "\",");
        assertRefused(table).hasMessageContaining("the table feature " + feature + ", which Millrace does not");
    }

    @Test
    void aFeatureThatBindsOnlyWritersIsNoConcern() throws IOException {
        edit(table, 0, "writerFeatures\":[", "writerFeatures\":[\"timeCrystals\",");
        assertThat(open(table).files()).hasSize(2);
    }

    @Test
    void aNewerProtocolIsRefused() throws IOException {
        edit(table, 0, "\"minReaderVersion\":3", "\"minReaderVersion\":4");
        assertRefused(table).hasMessageContaining("reader version 4");
    }

    @Test
    void aVariantColumnIsRefusedByNameButTheUnusedFeatureIsNot() throws IOException {
        assertRefused(data("delta-variant")).hasMessageContaining("column 'payload' has the type variant");
        edit(table, 0, "Features\":[", "Features\":[\"variantType\",");
        assertThat(open(table).files()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"void", "quaternion", "interval day"})
    void anUnknownTypeIsRefusedByName(String type) throws IOException {
        edit(table, 0, ID_TYPE, "\\\"" + type + "\\\"");
        assertRefused(table).hasMessageContaining("the type " + type + ", which Millrace does not");
    }

    @ParameterizedTest
    @CsvSource({
        "delta-type-widening, 2, fromType\\\":\\\"byte, fromType\\\":\\\"string, column 'i' was changed from string to long",
        "delta-mapping-upgraded, 5, mode\":\"name, mode\":\"colour, mode is 'colour'",
        "delta-mapping-upgraded, 5, physicalName, other, gives 'id' no physical name",
        "delta-mapping-id, 4, columnMapping.id, other, gives 'id' no field id",
        "delta-rs-partitions, 0, provider\":\"parquet, provider\":\"orc, format 'orc'",
        "delta-rs-partitions, 0, Columns\":[\"city, Columns\":[\"town, town",
        "delta-rs-partitions, 0, path\":\"city, path\":\"a#city, not percent-encoded",
        "delta-deletion-vectors-inline, 3, Type\":\"i, Type\":\"x, storage type 'x'",
        "delta-deletion-vectors-inline, 3, cardinality\":3, cardinality\":4, holds 3 rows",
        "delta-deletion-vectors-inline, 3, Bytes\":38, Bytes\":2000000000, claims 2000000000 bytes",
        "delta-deletion-vectors-inline, 3, {\"remove, {\"other, twice"
    })
    void aLogThatCannotBeFollowedIsRefused(String name, int version, String from, String to, String cause)
            throws IOException {
        Path edited = copy(name, folder.resolve("edited"));
        edit(edited, version, from, to);
        assertRefused(edited).hasMessageContaining(cause);
    }

    @Test
    void aMissingOrEmptyLogIsRefused() throws IOException {
        assertRefused(folder).hasMessageContaining("_delta_log is missing");
        Files.createDirectory(folder.resolve("_delta_log"));
        assertRefused(folder).hasMessageContaining("_delta_log holds no commit");
    }

    @Test
    void aGapInTheLogIsRefused() throws IOException {
        Files.delete(commit(table, 2));
        assertRefused(table).hasMessageContaining("lacks the commit of version 2");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 1500})
    void aCommitThatWasCutShortIsRefusedByName(int length) throws IOException {
        Files.write(commit(table, 3), Arrays.copyOf(Files.readAllBytes(commit(table, 3)), length));
        assertRefused(table).hasMessageContainingAll("damaged", "00000000000000000003.json");
    }

    @Test
    void aDamagedCheckpointIsRefusedByNameAndClosed() throws IOException {
        Path damaged = copy("delta-rs-history", folder.resolve("damaged"));
        Path checkpoint = damaged.resolve("_delta_log/00000000000000000001.checkpoint.parquet");
        Files.write(checkpoint, Arrays.copyOf(Files.readAllBytes(checkpoint), 5000));
        var root = new org.apache.flink.core.fs.Path("bucket", "me:secret@damaged", damaged.toString());
        assertThatThrownBy(() -> new DeltaFormat().open(root, null))
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll("damaged", "00000000000000000001.checkpoint.parquet")
                .hasMessageNotContaining("secret");
        assertThat(((BucketFileSystem) root.getFileSystem()).openStreams).hasValue(0);
    }

    @Test
    void aCheckpointWithAnyByteChangedGivesASnapshotOrARefusal() throws IOException {
        Path damaged = copy("delta-rs-history", folder.resolve("damaged"));
        Path checkpoint = damaged.resolve("_delta_log/00000000000000000001.checkpoint.parquet");
        byte[] sound = Files.readAllBytes(checkpoint);
        Random random = new Random(1);
        for (int trial = 0; trial < 30; trial++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Files.write(checkpoint, bytes);
            try {
                assertThat(open(damaged, 1L).version()).isEqualTo(1);
            } catch (DatasetException e) {
                assertThat(e).hasMessageContaining(damaged.toString()).hasMessageNotContaining("\n");
            }
        }
    }

    @Test
    void aSchemaOfEndlessDepthIsRefused() throws IOException {
        String list = "{\\\"type\\\":\\\"array\\\",\\\"containsNull\\\":true,\\\"elementType\\\":";
        edit(table, 0, ID_TYPE, list.repeat(50_000) + ID_TYPE + "}".repeat(50_000));
        assertRefused(table).hasMessageContaining("nested too deeply");
    }
}
