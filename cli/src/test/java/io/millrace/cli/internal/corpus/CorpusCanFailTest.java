package io.millrace.cli.internal.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CorpusCanFailTest {
    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    /** The JSON has single quotes, and the rows are arrays. */
    private static Optional<String> difference(String spec, String expected, String found) throws IOException {
        return Comparison.difference(json(spec), rows(expected), new Output(rows(found), Map.of("a", "int32")));
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text.replace('\'', '"'));
    }

    private static List<JsonNode> rows(String text) throws IOException {
        return json(text).valueStream().toList();
    }

    /** A case in the temporary folder that reads the data of a real one. */
    private Optional<String> fault(String original, String moreSpec) throws IOException {
        Path data = folder.toRealPath()
                .relativize(CorpusTest.CORPUS.toRealPath().resolve(original).resolve("data"));
        Files.writeString(
                folder.resolve("case.json"),
                json("{'path':'" + data + "'" + moreSpec + "}").toString());
        return new Case(folder.toRealPath()).fault(scratch);
    }

    @Test
    void oneChangedValueFailsARealCase() throws IOException {
        String rows = Files.readString(CorpusTest.CORPUS.resolve("arrow-polars/rows.jsonl"));
        Files.writeString(folder.resolve("rows.jsonl"), rows.replace("14, 15", "14, 16"));
        assertThat(fault("arrow-polars", "")).get().asString().startsWith("row 2, column matrix");
    }

    @Test
    void aSuccessFailsACaseThatExpectsARefusal() throws IOException {
        assertThat(fault("arrow-polars", ",'error_mentions':[]"))
                .get()
                .asString()
                .startsWith("expected a refusal");
    }

    @Test
    void aRefusalFailsUnlessItIsExpectedAndHasTheWords() throws IOException {
        assertThat(fault("truncated-file", "")).get().asString().startsWith("exit ");
        assertThat(fault("truncated-file", ",'error_mentions':['half.parquet','zebra']"))
                .get()
                .asString()
                .startsWith("the refusal does not mention \"zebra\"");
    }

    @Test
    void rowsColumnsShapesNullsAndLastDigitsAllCount() throws IOException {
        String expected = "[{'a':[[1,2]],'b':{'c':9007199254740993}}]";
        assertThat(difference("{}", expected, expected)).isEmpty();
        for (String found : List.of(
                "[]",
                expected.replace("'b'", "'z':0,'b'"),
                expected.replace("[[1,2]]", "[1,2]"),
                expected.replace("[[1,2]]", "[[1],[2]]"),
                expected.replace("1,2", "1,null"),
                expected.replace("1,2", "1,'2'"),
                expected.replace("1,2", "1,2.0000000000000004"),
                expected.replace("993", "992"))) {
            assertThat(difference("{}", expected, found)).as(found).isPresent();
        }
    }

    @Test
    void orderCountsUnlessTheCaseSorts() throws IOException {
        assertThat(difference("{}", "[{'a':9},{'a':10}]", "[{'a':10},{'a':9}]")).isPresent();
        assertThat(difference("{'sort_by':'a'}", "[{'a':9},{'a':10}]", "[{'a':10},{'a':9}]"))
                .isEmpty();
    }

    @Test
    void elementTypesCount() throws IOException {
        assertThat(difference("{'element_types':{'a':'int32'}}", "[]", "[]")).isEmpty();
        assertThat(difference("{'element_types':{'a':'int64'}}", "[]", "[]")).isPresent();
    }

    @Test
    void aMeanErrorAllowsSoMuchInTheSameShape() throws IOException {
        String spec = "{'mean_error':{'a':1.5}}";
        assertThat(difference(spec, "[{'a':[5,5]}]", "[{'a':[2,5]}]")).isEmpty();
        assertThat(difference(spec, "[{'a':[5,5]}]", "[{'a':[3,7]}]")).isPresent();
        assertThat(difference(spec, "[{'a':[5,5]}]", "[{'a':[[5,5]]}]")).isPresent();
    }
}
