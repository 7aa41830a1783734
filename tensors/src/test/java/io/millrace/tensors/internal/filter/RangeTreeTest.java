package io.millrace.tensors.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Parser;
import io.millrace.tensors.internal.sql.SqlText;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RangeTreeTest {
    @Test
    void thousandsOfCompoundKeysBecomeAFewGroupsByTheColumnThatTellsThemApart() {
        List<Expression> terms = IntStream.range(0, 4096)
                .mapToObj(i -> Parser.parse("shard = 1 AND id = " + (4095 - i)))
                .toList();
        Scratch scratch = new Scratch();

        List<Expression> groups =
                RangeTree.group(false, terms, name -> new ValueSets(name, ScalarType.INT32, ScalarType.INT32, scratch));

        assertThat(groups).hasSize(8);
        assertThat(SqlText.of(groups.get(1))).startsWith("id >= 512 AND id <= 1023 AND ((id >= 512 AND id <= 575 AND ");
    }
}
