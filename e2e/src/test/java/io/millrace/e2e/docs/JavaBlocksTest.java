package io.millrace.e2e.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JavaBlocksTest {
    private static BlockCompiler compiler;

    @BeforeAll
    static void open(@TempDir Path classes) {
        compiler = new BlockCompiler(classes);
    }

    @AfterAll
    static void close() throws IOException {
        compiler.close();
    }

    static List<Block> blocks() throws IOException {
        return Manual.blocks("java");
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void aBlockCompilesWithoutAWarning(Block block) {
        assertThat(compiler.faults(block))
                .as("Faults. A variable that a page leaves to its reader belongs in Surroundings")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TensorSource.builder(path).shufle(7);                | page:11: cannot find symbol
            int[] x = batch.tensor("x").floats();                | incompatible types
            new Date(2026, 1, 1);                                | deprecated
            public class Mute implements CellCodec {}            | does not override
            import java.util.List; List<Tensor> all;             | cannot find symbol
            io.millrace.cli.internal.Commands commands;          | internal package
            """)
    void aWrongBlockDoesNot(String code, String fault) {
        assertThat(compiler.faults(new Block("page", 10, "java", code)))
                .singleElement()
                .asString()
                .contains(fault);
    }
}
