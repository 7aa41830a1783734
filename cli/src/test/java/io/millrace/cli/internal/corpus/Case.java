package io.millrace.cli.internal.corpus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.internal.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** One folder of the corpus. Its README gives the format. */
record Case(Path folder) {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    static List<Case> allIn(Path corpus) throws IOException {
        try (Stream<Path> folders = Files.list(corpus.toRealPath())) {
            return folders.filter(Files::isDirectory).sorted().map(Case::new).toList();
        }
    }

    /** Exports the case into an empty folder, and tells what went otherwise than expected. */
    Optional<String> fault(Path scratch) throws IOException {
        JsonNode spec = MAPPER.readTree(folder.resolve("case.json").toFile());
        Path out = scratch.resolve("out.arrows");
        List<Object> args = new ArrayList<>(
                List.of("export", folder + "/" + spec.path("path").asText("data"), out));
        spec.path("args").forEach(arg -> args.add(arg.asText()));
        Run run = Run.of(args.toArray());
        if (spec.has("error_mentions")) {
            return refusalFault(run, spec.get("error_mentions"), scratch);
        }
        return run.status() == 0
                ? Comparison.difference(spec, expectedRows(), Output.read(out))
                : Optional.of("exit " + run.status() + ": " + run.messages());
    }

    private Optional<String> refusalFault(Run run, JsonNode words, Path scratch) throws IOException {
        try (Stream<Path> left = Files.list(scratch)) {
            if (run.status() == 0 || left.findAny().isPresent()) {
                return Optional.of("expected a refusal that leaves no output");
            }
        }
        if (run.messages().contains("\tat ")) {
            return Optional.of("the refusal is a stack trace: " + run.messages());
        }
        // The case's own name must not supply a word.
        String message = run.messages().replace(folder.toString(), "").toLowerCase(Locale.ROOT);
        for (JsonNode word : words) {
            if (!message.contains(word.asText().toLowerCase(Locale.ROOT))) {
                return Optional.of("the refusal does not mention " + word + ": " + run.messages());
            }
        }
        return Optional.empty();
    }

    private List<JsonNode> expectedRows() throws IOException {
        Path zipped = folder.resolve("rows.jsonl.gz");
        try (InputStream rows = Files.exists(zipped)
                ? new GZIPInputStream(Files.newInputStream(zipped))
                : Files.newInputStream(folder.resolve("rows.jsonl"))) {
            return MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(rows).readAll();
        }
    }

    String name() {
        return folder.getFileName().toString();
    }
}
