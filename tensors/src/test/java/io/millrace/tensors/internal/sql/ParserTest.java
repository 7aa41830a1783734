package io.millrace.tensors.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.tensors.Filter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParserTest {
    @Test
    void notBindsTighterThanAndAndAndThanOr() {
        assertReads("a = 1 or not b = 2 aNd c = 3", "a = 1 OR (NOT (b = 2) AND c = 3)");
        assertReads("((a = 1 OR b = 2)) AND NOT NOT c = 3", "(a = 1 OR b = 2) AND c = 3");
        assertReads("a BETWEEN 1 AND 2 AND b NOT BETWEEN c AND 4", "a >= 1 AND a <= 2 AND NOT (b >= c AND b <= 4)");
        assertReads("NOT a > 1 IS TRUE", "(a > 1) IS NOT TRUE");
    }

    @Test
    void aValueMayStandOnEitherSide() {
        assertReads("1<a AND 2>=a AND 3!=a AND TRUE==b", "a > 1 AND a <= 2 AND a <> 3 AND b = TRUE");
        assertReads("5 BETWEEN low AND high", "low <= 5 AND high >= 5");
        assertReads("1 = 1 AND 2 < 1", "TRUE AND FALSE");
    }

    @Test
    void aColumnAloneIsABoolean() {
        assertReads("a AND NOT b", "a = TRUE AND NOT (b = TRUE)");
        assertReads("a is not false or (b) is true", "(a = TRUE) IS NOT FALSE OR (b = TRUE) IS TRUE");
    }

    @Test
    void namesArePlainDottedOrQuoted() {
        assertReads("Größe = 日本.語 AND नाम = ın", "`Größe` = `日本.語` AND `नाम` = `ın`");
        assertReads("\"a\"\"b\".`c``d`.e = \"f\"", "`a\"b.c``d.e` = f");
        assertReads(
                "date > date '2026-1-2' AND x = x'' AND time = hash_split",
                "date > DATE '2026-01-02' AND x = X'' AND time = hash_split");
    }

    @Test
    void numbersHaveSignsPointsAndExponents() {
        assertReads("a IN (+1, -.5, 2., 1e3, 1.5E-2, 007, -0)", "a IN (-0.5, 0, 0.015, 1, 2, 7, 1000)");
        assertReads("a>-1e999999999", "a > -1E999999999");
    }

    @Test
    void timestampsAreBroughtToUtc() {
        for (String text : List.of(
                "2026-01-01 10:00",
                "2026-01-01T10:00:00.000Z",
                "2026-01-01 10:00:00 UTC",
                "2026-01-01 15:30:00+05:30",
                "2026-01-01 11:00 +0100",
                "2026-01-01 2:00:00-08")) {
            assertReads("t = TIMESTAMP '" + text + "'", "t = TIMESTAMP '2026-01-01 10:00:00'");
        }
    }

    @Test
    void pastedSpacesAndLineEndsAreSpaces() {
        assertReads("\uFEFF a\u00A0=\t1\r\nAND b = ' \u00A0'\n", "a = 1 AND b = ' \u00A0'");
    }

    @Test
    void anErrorShowsThePlaceAndWhatWasExpected() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.parse("a = 1 AND b > AND c"))
                .withMessage("""
                Cannot read the filter at character 15. Expected a value or a column but found AND.
                  a = 1 AND b > AND c
                                ^""");
    }

    @Test
    void commonSlipsGetAdvice() {
        assertRefused("", "Expected a condition but found the end");
        assertRefused("a = NULL", "IS NULL");
        assertRefused("null <> a", "IS NOT NULL");
        assertRefused("a IN (1, NULL)", "IS NULL");
        assertRefused("a IN ()", "Expected a value");
        assertRefused("a IN [1]", "goes in parentheses");
        assertRefused("a = 'b", "Expected a closing '");
        assertRefused("(a = 1", "Expected AND, OR or )");
        assertRefused("a = 1,5", "Expected AND, OR or the end");
        assertRefused("a = 1 && b = 2", "as words");
        assertRefused("a = ‘b’", "straight quotes");
        assertRefused("a = −1", "plain hyphen");
        assertRefused("day > 2026-01-31", "a date goes in quotes");
        assertRefused("user-id = 1", "backticks");
        assertRefused("2d = 1", "backticks");
        assertRefused("'a' = 1", "not in single quotes");
        assertRefused("a LIKE 'b%'", "IN, BETWEEN or IS but found LIKE");
        assertRefused("lower(a) = 'b'", "found the function lower");
        assertRefused("a = DATE '01/02/2026'", "such as '2026-01-31'");
        assertRefused("a = DATE '2026-02-30'", "There is no '2026-02-30'");
        assertRefused("a = X'F'", "pairs of hexadecimal digits");
        assertRefused("a = DOUBLE 'NaN'", "IS_NAN");
        assertRefused("HASH_SPLIT(a, 0.8)", "HASH_SPLIT(id, 0, 0.8)");
        assertRefused("HASH_SPLIT(a, 0, 80)", "0 <= low <= high <= 1");
    }

    @Test
    void depthAndDigitsAreBounded() {
        assertRefused("(".repeat(100_000) + "a", "at most 200 deep");
        assertRefused("a" + " IS TRUE".repeat(100_000), "at most 100 deep");
        assertRefused("a = " + "9".repeat(1_000_000), "at most 1000 digits");
        assertRefused("a = 1e99999999999", "at most 9 digits");
        assertRefused("a = 100e2147483647", "at most 9 digits");
        assertReads("NOT ".repeat(100_000) + "a", "a = TRUE");
    }

    private static void assertReads(String sql, String canonical) {
        assertThat(Filter.parse(sql)).hasToString(canonical);
    }

    private static void assertRefused(String sql, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.parse(sql))
                .withMessageStartingWith("Cannot read the filter at character ")
                .withMessageContaining(message)
                .satisfies(e -> assertThat(e.getMessage()).hasSizeLessThan(400));
    }
}
