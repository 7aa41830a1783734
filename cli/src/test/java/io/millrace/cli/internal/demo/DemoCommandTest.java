package io.millrace.cli.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.internal.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @Test
    void theLossFallsAndTheKeptDatasetCanBeRead(@TempDir Path folder) throws IOException {
        Path kept = folder.resolve("sample");

        String output = Run.of("demo", "--keep", kept).text();

        List<Double> losses = Pattern.compile("loss (\\S+)")
                .matcher(output)
                .results()
                .map(match -> Double.valueOf(match.group(1)))
                .toList();
        assertThat(losses).hasSizeGreaterThan(5);
        assertThat(losses.get(losses.size() - 1)).isLessThan(losses.get(0) / 2);
        assertThat(output).contains("Trained on 240,000 rows");
        assertThat(Run.of("inspect", kept, "--json").json().get("rows").asInt()).isEqualTo(80_000);
        assertThat(Run.of("demo", "--keep", kept).refusal()).contains("exists already");
    }
}
