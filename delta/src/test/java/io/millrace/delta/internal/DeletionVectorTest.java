package io.millrace.delta.internal;

import static io.millrace.delta.internal.Tables.copy;
import static io.millrace.delta.internal.Tables.data;
import static io.millrace.delta.internal.Tables.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.millrace.serializers.DatasetException;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.tables.Deletions;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** At version 3, Spark had deleted the rows 0, 99 and 399 of one file and the row 3 of another. */
class DeletionVectorTest {
    private static final String TABLE = "delta-deletion-vectors";
    private static final String FILE = "deletion_vector_e26728de-7e0c-4c7b-9a51-f1e7daa4a571.bin";
    private static final String FILE_IN_Z85 = "&+6W@EHF[%NO&Rr*n7M+";
    private static final String INLINE = "1 inline 38 ^Bg9^0rr910000000000iXQKl0rr91000625c8Xg003HeJ@YjX";

    @TempDir
    Path folder;

    @Test
    void descriptorsStayAsSavepointsHoldThem() {
        String inFile = "1 file 1 38 file:" + data(TABLE).resolve(FILE);
        assertThat(open(data(TABLE), 3L).files())
                .extracting(ListedFile::deletions)
                .contains(new Deletions(3, inFile));
        assertThat(open(data(TABLE + "-inline")).files())
                .extracting(ListedFile::deletions)
                .contains(new Deletions(3, INLINE));
        for (String descriptor : new String[] {inFile, INLINE}) {
            assertThat(LongStream.range(0, 100_000).filter(load(3, descriptor))).containsExactly(0L, 99L, 399L);
            assertThat(load(3, descriptor).test(1L << 32)).isFalse();
        }
    }

    @Test
    void aNewerDescriptorIsRefused() {
        assertThatThrownBy(() -> load(3, "2 anything"))
                .isInstanceOf(DatasetException.class)
                .hasMessageContaining("in version 2");
    }

    @Test
    void aVectorMayLieInAFolderOfTheTable() throws IOException {
        Path table = copy(TABLE, folder.resolve("t"));
        Files.move(
                table.resolve(FILE), Files.createDirectory(table.resolve("ab")).resolve(FILE));
        Tables.edit(table, 3, FILE_IN_Z85, "ab" + FILE_IN_Z85);
        assertThat(Tables.liveIds(open(table, 3L))).isEqualTo(Tables.expectedIds(TABLE + "-earlier"));
    }

    @Test
    void aVectorMayLieOutsideTheTable() throws IOException {
        Path table = copy(TABLE, folder.resolve("t"));
        Path moved = Files.move(table.resolve(FILE), folder.resolve("a b+é%41.bin"));
        Tables.edit(table, 3, "\"storageType\":\"u\"", "\"storageType\":\"p\"");
        Tables.edit(table, 3, FILE_IN_Z85, moved.toUri().toString());
        assertThat(Tables.liveIds(open(table, 3L))).isEqualTo(Tables.expectedIds(TABLE + "-earlier"));
    }

    @Test
    void anyChangedOrMissingByteIsRefused() throws IOException {
        byte[] sound = Files.readAllBytes(data(TABLE).resolve(FILE));
        Path file = folder.resolve("vector.bin");
        for (int at = 1; at < 1 + 4 + 38 + 4; at++) {
            byte[] changed = sound.clone();
            changed[at] ^= 4;
            for (byte[] bytes : new byte[][] {changed, Arrays.copyOf(sound, at)}) {
                Files.write(file, bytes);
                assertThatThrownBy(() -> load(3, "1 file 1 38 file:" + file))
                        .isInstanceOf(DatasetException.class)
                        .hasMessageStartingWith("The deletion vector " + file + " is damaged");
            }
        }
    }

    @Test
    void aVacuumedVectorIsRefusedByName() {
        assertThatThrownBy(() -> load(3, "1 file 1 38 file:" + folder.resolve(FILE)))
                .isInstanceOf(DatasetException.class)
                .hasMessageContaining(FILE);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1 << 20, 1 << 25, (1L << 32) - 70_000, 5L << 32})
    void sparseDenseAndUnbrokenRowsAreFoundAnywhereInAFile(long start) throws IOException {
        Roaring64NavigableMap rows = rows(start, new Random(start));
        LongPredicate deleted = load(rows.getLongCardinality(), inline(serialize(rows)));
        assertThat(LongStream.range(Math.max(0, start - 100), start + 300_000)
                        .filter(deleted)
                        .toArray())
                .isEqualTo(rows.toArray());
    }

    @Test
    void aVectorMayBeEmpty() throws IOException {
        assertThat(load(0, inline(serialize(new Roaring64NavigableMap()))).test(0))
                .isFalse();
    }

    @Test
    void aDamagedBitmapIsRefusedOrStillHasItsCount() throws IOException {
        Random random = new Random(1);
        Roaring64NavigableMap rows = rows(0, random);
        byte[] sound = serialize(rows);
        for (int trial = 0; trial < 500; trial++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(64)] = (byte) random.nextInt();
            try {
                load(rows.getLongCardinality(), inline(bytes)).test(trial);
            } catch (DatasetException e) {
                assertThat(e).hasMessageContaining("is damaged");
            }
        }
    }

    private static Roaring64NavigableMap rows(long start, Random random) {
        Roaring64NavigableMap rows = new Roaring64NavigableMap();
        random.longs(50, start, start + 70_000).forEach(rows::addLong);
        random.longs(30_000, start + 70_000, start + 140_000).forEach(rows::addLong);
        LongStream.range(start + 200_000, start + 280_000).forEach(rows::addLong);
        rows.runOptimize();
        return rows;
    }

    private static byte[] serialize(Roaring64NavigableMap rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(Integer.reverseBytes(1681511377));
        rows.serializePortable(out);
        return bytes.toByteArray();
    }

    private static String inline(byte[] bitmap) {
        return "1 inline " + bitmap.length + " " + Base85Codec.encodeBytes(bitmap);
    }

    private static LongPredicate load(long count, String descriptor) {
        return new DeltaFormat().deletedRows(new Deletions(count, descriptor));
    }
}
