package io.millrace.e2e.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the fenced blocks of the README and of the pages under {@code docs/}. */
final class Manual {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern FENCE = Pattern.compile("( *)(`{3,}|~{3,})([^`]*)");

    private Manual() {}

    static List<Block> blocks() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        List<Block> blocks = new ArrayList<>();
        for (Path page : pages) {
            blocks.addAll(parse(ROOT.relativize(page).toString(), Files.readString(page)));
        }
        return blocks;
    }

    static List<Block> blocks(String kind) throws IOException {
        return blocks().stream().filter(block -> block.kind().equals(kind)).toList();
    }

    static List<Block> parse(String page, String markdown) {
        List<String> lines = markdown.lines().toList();
        List<Block> blocks = new ArrayList<>();
        for (int at = 0; at < lines.size(); at++) {
            Matcher fence = FENCE.matcher(lines.get(at));
            if (!fence.matches()) {
                continue;
            }
            int opening = at + 1;
            StringBuilder text = new StringBuilder();
            while (++at < lines.size() && !lines.get(at).strip().equals(fence.group(2))) {
                text.append(lines.get(at).indent(-fence.group(1).length()));
                text.append(lines.get(at).isEmpty() ? "\n" : "");
            }
            if (at == lines.size()) {
                throw new IllegalArgumentException("The block at " + page + ":" + opening + " is never closed.");
            }
            blocks.add(new Block(page, opening, fence.group(3).strip(), text.toString()));
        }
        return blocks;
    }
}
