package io.millrace.delta.internal;

import static io.millrace.delta.internal.WrittenLog.ID;
import static io.millrace.delta.internal.WrittenLog.PROTOCOL;
import static io.millrace.delta.internal.WrittenLog.add;
import static io.millrace.delta.internal.WrittenLog.assertStopsAt;
import static io.millrace.delta.internal.WrittenLog.features;
import static io.millrace.delta.internal.WrittenLog.field;
import static io.millrace.delta.internal.WrittenLog.mapped;
import static io.millrace.delta.internal.WrittenLog.metadata;
import static io.millrace.delta.internal.WrittenLog.names;
import static io.millrace.delta.internal.WrittenLog.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.splits.internal.tables.TableAppends;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Commits that change a followed table's protocol, schema, partitions or column mapping. */
class FollowedMetadataTest {
    private static final String X = field("x", "'integer'");
    private static final String Y = field("y", "'string'");
    private static final String MAPPED_ID = field("id", "'long'", "col-1", 1);

    @TempDir
    Path folder;

    static Stream<Arguments> harmless() {
        return Stream.of(
                arguments(
                        "a property", metadata(ID), metadata("one", List.of(), Map.of("delta.appendOnly", "true"), ID)),
                arguments("a new column", metadata(ID), metadata(X, ID)),
                arguments("another order", metadata(ID, X), metadata(X, ID)),
                arguments("nullability", metadata(ID.replace("true", "false")), metadata(ID)),
                arguments("a new field", metadata(nested(X)), metadata(nested(Y, X))),
                arguments("mapping that keeps the names", metadata(ID), mapped("name", field("id", "'long'", "id", 1))),
                arguments(
                        "a new mapped column",
                        mapped("id", MAPPED_ID),
                        mapped("id", field("x", "'long'", "col-2", 2), MAPPED_ID)),
                arguments("a feature that is honoured", metadata(ID), features("deletionVectors")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("harmless")
    void aChangeThatAltersNothingThatIsReadPasses(String what, String before, String change) throws IOException {
        assertThat(names(follow(before, change, null))).as(what).containsExactly("a");
    }

    static Stream<Arguments> harmful() {
        return Stream.of(
                arguments("drops or renames the column 'x'", metadata(ID, X), metadata(ID)),
                arguments("drops or renames the column 'n.y'", metadata(nested(X, Y)), metadata(nested(X))),
                arguments("type of 'x' from int32 to int64", metadata(X), metadata(field("x", "'long'"))),
                arguments(
                        "type of 'n.x' from int32 to int64",
                        metadata(nested(X)),
                        metadata(nested(field("x", "'long'")))),
                arguments(
                        "partition keys from [] to [x]",
                        metadata(ID, X),
                        metadata("one", List.of("x"), Map.of(), ID, X)),
                arguments("where the files keep the column 'id'", metadata(ID), mapped("name", MAPPED_ID)),
                arguments("where the files keep the column 'id'", mapped("name", MAPPED_ID), metadata(ID)),
                arguments("where the files keep the column 'id'", mapped("name", MAPPED_ID), mapped("id", MAPPED_ID)),
                arguments(
                        "where the files keep the column 'id'",
                        mapped("name", MAPPED_ID),
                        mapped("name", field("id", "'long'", "col-2", 2))),
                arguments("makes it another table", metadata(ID), metadata("two", List.of(), Map.of(), ID)),
                arguments("column 'v' has the type variant", metadata(ID), metadata(ID, field("v", "'variant'"))),
                arguments("the format 'orc'", metadata(ID), metadata(ID).replace("parquet", "orc")),
                arguments("two metaData actions", metadata(ID), metadata(ID) + "\n" + metadata(ID)),
                arguments("the table feature timeCrystals", metadata(ID), features("timeCrystals")),
                arguments("the table feature catalogManaged", metadata(ID), features("catalogManaged")),
                arguments(
                        "reader version 4",
                        metadata(ID),
                        features("deletionVectors").replace("3", "4")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("harmful")
    void anyOtherIsRefusedWithItsCause(String cause, String before, String change) {
        assertStopsAt(0, folder, () -> follow(before, change, null)).hasMessageContainingAll("version 1", cause);
    }

    @Test
    void onlyTheColumnsThatTheJobReadsCount() throws IOException {
        String before = metadata(ID, X, field("s", struct(X, Y)));
        String change = metadata(ID, field("x", "'long'"), field("s", struct(Y)));
        assertThat(names(follow(before, change, List.of("id", "s.y")))).containsExactly("a");
        for (String column : List.of("x", "s", "s.x")) {
            assertStopsAt(0, folder, () -> follow(before, change, List.of("id", column)))
                    .hasMessageContaining("'" + column);
        }
    }

    @Test
    void aColumnThatTheJobAwaitsMustComeUnderItsOwnName() throws IOException {
        List<String> columns = List.of("id", "x");
        assertThat(names(follow(metadata(ID), metadata(ID, X), columns))).containsExactly("a");
        assertStopsAt(
                        0,
                        folder,
                        () -> follow(
                                mapped("name", MAPPED_ID),
                                mapped("name", MAPPED_ID, field("x", "'long'", "col-2", 2)),
                                columns))
                .hasMessageContaining("adds the column 'x'");
    }

    @Test
    void aCommitIsComparedWithTheOneBeforeIt() throws IOException {
        WrittenLog log = new WrittenLog(folder, PROTOCOL, metadata(ID));
        log.commit("ADD COLUMNS", metadata(ID, X));
        log.commit("CHANGE COLUMN", metadata(ID, field("x", "'long'")));
        assertStopsAt(1, folder, () -> new DeltaFormat().appends(log.root(), 0, 2L, null))
                .hasMessageContaining("(CHANGE COLUMN)");
    }

    /** A struct within a map within a list. */
    private static String nested(String... fields) {
        return field(
                "n",
                "{'type':'array','containsNull':true,'elementType':{'type':'map','keyType':'string','valueContainsNull':true,'valueType':"
                        + struct(fields) + "}}");
    }

    private TableAppends follow(String before, String change, List<String> columns) throws IOException {
        WrittenLog log = new WrittenLog(folder, features("columnMapping"), before);
        log.commit("ALTER", add("a", true), change);
        return new DeltaFormat().appends(log.root(), 0, null, columns);
    }
}
