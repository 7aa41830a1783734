package io.millrace.tensors;

import static io.millrace.tensors.Filter.column;
import static io.millrace.tensors.Filter.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FilterTest {
    private static final FilterColumn X = column("x");

    /** Savepoints hold these texts. A change to any of them stops jobs from restoring. */
    @Test
    void theTextOfEveryFormIsFixed() {
        assertText(X.equalTo(1).and(X.notEqualTo(-2L)), "x = 1 AND x <> -2");
        assertText(X.lessThan(2.5).or(X.greaterThan(column("y"))), "x < 2.5 OR x > y");
        assertText(X.between(1, 100), "x >= 1 AND x <= 100");
        assertText(not(X.between(1, 2)), "NOT (x >= 1 AND x <= 2)");
        assertText(X.isNull().or(X.isNaN()).and(X.isNotNull()), "(x IS NULL OR IS_NAN(x)) AND x IS NOT NULL");
        assertText(X.isNull().and(X.isNaN()).or(X.equalTo(true)), "(x IS NULL AND IS_NAN(x)) OR x = TRUE");
        assertText(X.in(10, 9, Double.NEGATIVE_INFINITY, 9.0), "x IN (DOUBLE '-Infinity', 9, 10)");
        assertText(not(X.in(Set.of("o'b", "a", "B"))), "x NOT IN ('B', 'a', 'o''b')");
        assertText(X.in(), "FALSE");
        assertText(X.equalTo(1).isTrue(), "(x = 1) IS TRUE");
        assertText(not(not(X.equalTo(1)).isTrue()), "(x = 1) IS NOT FALSE");
        assertText(
                X.contains("a").or(not(X.contains(null))), "ARRAY_CONTAINS(x, 'a') OR NOT (ARRAY_CONTAINS(x, NULL))");
        assertText(X.hashSplit(0, 0.8), "HASH_SPLIT(x, 0, 0.8)");
        assertText(X.hashSplit(List.of(0.7, 0.2, 0.1), 2), "HASH_SPLIT(x, 0.8999999999999999, 1)");
    }

    @Test
    void theTextOfEveryValueIsFixed() {
        assertValue(new BigDecimal("1.500"), "1.5");
        assertValue(new BigDecimal("-12.5e50"), "-1.25E51");
        assertValue(new BigDecimal("1e-21"), "1E-21");
        assertValue(new BigDecimal("1e-20"), "0.00000000000000000001");
        assertValue(BigInteger.TEN.pow(40), "1" + "0".repeat(40));
        assertValue(BigInteger.TEN.pow(41), "1E41");
        assertValue(0.1f, "0.1");
        assertValue(-0.0, "0");
        assertValue(2e23, "200000000000000000000000");
        assertValue(0x1p62, "4611686018427387904");
        assertValue(Double.POSITIVE_INFINITY, "DOUBLE 'Infinity'");
        assertValue("a\\'\n😀", "'a\\''\n😀'");
        assertValue(new byte[] {0, -1}, "X'00FF'");
        assertValue(LocalDate.of(2026, 1, 2), "DATE '2026-01-02'");
        assertValue(LocalDate.MIN, "DATE '-999999999-01-01'");
        assertValue(LocalTime.of(3, 4), "TIME '03:04:00'");
        assertValue(LocalDateTime.MAX, "TIMESTAMP '+999999999-12-31 23:59:59.999999999'");
        assertValue(Instant.ofEpochMilli(1500), "TIMESTAMP '1970-01-01 00:00:01.5'");
    }

    @Test
    void namesAreQuotedUnlessTheyArePlainAscii() {
        for (String plain : List.of("_a1", "a.b", "date", "is_nan", "a.and")) {
            assertText(column(plain).isNull(), plain + " IS NULL");
        }
        for (String odd : List.of("", "a b", "1a", "a.", ".a", "a..b", "a.1", "Null", "größe", "a\"'")) {
            assertText(column(odd).isNull(), "`" + odd + "` IS NULL");
        }
        assertText(column("`a`").isNull(), "```a``` IS NULL");
    }

    @Test
    void groupingOfOneOperatorDoesNotMatterButOrderDoes() {
        Filter a = X.equalTo(1);
        Filter b = X.equalTo(2);

        assertThat(a.or(b).or(a)).isEqualTo(a.or(b.or(a))).isNotEqualTo(a.or(a).or(b));
        assertThat(not(not(a))).isEqualTo(a);
    }

    @Test
    void aFilterKeepsItsOwnCopyOfBytes() {
        byte[] bytes = {1};
        Filter filter = X.equalTo(bytes);
        bytes[0] = 2;

        assertThat(filter).hasToString("x = X'01'");
    }

    @Test
    void aFilterSurvivesSerialization() throws Exception {
        Filter filter = X.in(1, 2).and(not(column("a b").atLeast(Instant.EPOCH)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(filter);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertThat(in.readObject()).isEqualTo(filter);
        }
    }

    @Test
    void valuesThatCannotBeComparedAreRefusedAtOnce() {
        assertRefused(() -> X.equalTo(null), "isNull()");
        assertRefused(() -> X.in(1, null), "isNull()");
        assertRefused(() -> X.lessThan(Double.NaN), "isNaN()");
        assertRefused(() -> X.equalTo(new int[1]), "cannot hold a int[]");
        assertRefused(() -> X.equalTo("\uD800"), "surrogate");
        assertRefused(() -> X.equalTo(Instant.MAX), "more than 9 digits");
        assertRefused(() -> X.equalTo(BigInteger.TEN.pow(1000)), "at most 1000 digits");
    }

    @Test
    void splitsOutsideZeroToOneAreRefused() {
        assertRefused(() -> X.hashSplit(0, 80), "0 <= low <= high <= 1");
        assertRefused(() -> X.hashSplit(0.5, 0.4), "0 <= low <= high <= 1");
        assertRefused(() -> X.hashSplit(Double.NaN, 1), "0 <= low <= high <= 1");
        assertRefused(() -> X.hashSplit(List.of(0.8, 0.3), 0), "add up to at most 1");
        assertRefused(() -> X.hashSplit(List.of(0.8, -0.1), 0), "at least 0");
        assertRefused(() -> X.hashSplit(List.of(0.8, 0.2), 2), "no subset 2");
    }

    @Test
    void theDeepestFilterStillReadsBack() {
        Filter filter = X.isNull();
        for (int i = 0; i < 100; i++) {
            filter = i % 2 == 0 ? filter.and(X.isNaN()) : filter.or(X.isNaN());
        }
        Filter deepest = filter;

        assertThat(Filter.parse(deepest.toString())).isEqualTo(deepest);
        assertRefused(() -> not(deepest), "at most 100 deep");
    }

    private static void assertValue(Object value, String text) {
        assertText(X.equalTo(value), "x = " + text);
    }

    private static void assertText(Filter filter, String text) {
        assertThat(filter).hasToString(text).isEqualTo(Filter.parse(text)).hasSameHashCodeAs(Filter.parse(text));
    }

    private static void assertRefused(Runnable action, String message) {
        assertThatIllegalArgumentException().isThrownBy(action::run).withMessageContaining(message);
    }
}
