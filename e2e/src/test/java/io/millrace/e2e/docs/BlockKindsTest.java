package io.millrace.e2e.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import org.junit.jupiter.api.Test;

class BlockKindsTest {
    /** The first five are tested here, and the next three in {@code python/tests/docs}. A text is a diagram. */
    private static final Set<String> KINDS =
            Set.of("java", "sql", "json", "xml", "yaml", "python", "sh", "console", "text");

    @Test
    void everyBlockIsOfAKindThatIsTested() throws Exception {
        assertThat(Manual.blocks())
                .isNotEmpty()
                .filteredOn(block -> !KINDS.contains(block.kind()))
                .as("Blocks that no test covers. Mark each as one of %s, or test its kind", KINDS)
                .isEmpty();
    }

    @Test
    void blocksAreFoundInListsWithTildesAndWithoutAKind() {
        assertThat(Manual.parse("page", "1. So:\n   ```java\n   a\n\n     b\n   ```\n~~~\n```\n~~~\n"))
                .containsExactly(new Block("page", 2, "java", "a\n\n  b\n"), new Block("page", 7, "", "```\n"));
    }

    @Test
    void aBlockThatIsNeverClosedIsRefused() {
        assertThatThrownBy(() -> Manual.parse("page", "So:\n```sh\nls\n")).hasMessageContaining("page:2");
    }
}
