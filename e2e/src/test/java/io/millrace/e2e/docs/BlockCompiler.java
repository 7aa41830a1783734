package io.millrace.e2e.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a Java block, which is statements or a type, among the {@link Surroundings} and the public packages. */
final class BlockCompiler implements AutoCloseable {
    private static final List<String> IMPORTS = List.of(
            "io.millrace.arrow.*",
            "io.millrace.feed.*",
            "io.millrace.operators.*",
            "io.millrace.serializers.*",
            "io.millrace.sink.*",
            "io.millrace.source.*",
            "io.millrace.sql.*",
            "io.millrace.tensors.*",
            "static io.millrace.tensors.Filter.*",
            "java.nio.*",
            "java.time.*",
            "java.util.*",
            "org.apache.flink.api.common.eventtime.WatermarkStrategy",
            "org.apache.flink.configuration.MemorySize",
            "org.apache.flink.connector.base.source.hybrid.HybridSource",
            "org.apache.flink.streaming.api.datastream.DataStream",
            "org.apache.flink.streaming.api.environment.StreamExecutionEnvironment",
            "org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows",
            "org.apache.flink.table.api.Schema",
            "org.apache.flink.table.api.Table");

    private static final Pattern IMPORT = Pattern.compile("(?m)^import [^;]+;");
    private static final Pattern TYPE = Pattern.compile("(?m)^public [a-z ]*(class|record|interface|enum) ");
    private static final Pattern INTERNAL = Pattern.compile("io\\.millrace[\\w.]*\\.internal\\b");

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    // It is shared, so that the class path is indexed once.
    private final StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);
    private final List<String> options;

    BlockCompiler(Path output) {
        options = List.of("-proc:none", "-Xlint:deprecation,removal,unchecked", "-d", output.toString());
    }

    /** The errors and warnings, each with its line of the page. */
    List<String> faults(Block block) {
        if (INTERNAL.matcher(block.text()).find()) {
            return List.of(block + ": it names an internal package");
        }
        String code = wrap(block);
        JavaFileObject unit =
                new SimpleJavaFileObject(URI.create("string:///Snippet.java"), JavaFileObject.Kind.SOURCE) {
                    @Override
                    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                        return code;
                    }
                };
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        javac.getTask(null, files, found, options, null, List.of(unit)).call();
        return found.getDiagnostics().stream()
                .map(fault -> block.page() + ":" + fault.getLineNumber() + ": " + fault.getMessage(Locale.ROOT))
                .toList();
    }

    /** All that goes before the block is on the first line, so the compiler's lines are the page's. */
    private static String wrap(Block block) {
        String own =
                IMPORT.matcher(block.text()).results().map(MatchResult::group).collect(Collectors.joining());
        // A block that shows imports must show all that it needs.
        String imports = own.isEmpty() ? "import " + String.join("; import ", IMPORTS) + ";" : own;
        String body = "\n".repeat(block.line()) + IMPORT.matcher(block.text()).replaceAll("");
        return "package io.millrace.e2e.docs; " + imports + " class Snippet extends Surroundings {"
                + (TYPE.matcher(body).find() ? body : "void run() throws Exception {" + body + "}") + "}";
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
