package io.millrace.tensors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.tensors.internal.windows.WindowSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequenceWindowsTest {
    private static final SequenceWindows PLAIN = SequenceWindows.of(10, "time");
    private static final SequenceWindows FULL = PLAIN.maxGap(Duration.ofSeconds(90))
            .noOverlap()
            .entity("user")
            .offsets("x.*", 0, 1, 2, 7)
            .offsets("it's", 9);

    @Test
    void settingsAndWindowsConvertBothWays() {
        WindowSettings settings =
                new WindowSettings(10, "time", "90s", true, "user", Map.of("x.*", "0..2,7", "it's", "9"));
        assertThat(WindowSettings.of(FULL)).isEqualTo(settings);
        assertThat(settings.toWindows()).isEqualTo(FULL).hasSameHashCodeAs(FULL).isNotEqualTo(PLAIN);
        assertThat(WindowSettings.of(PLAIN)).isEqualTo(new WindowSettings(10, "time", null, false, null, Map.of()));
        assertThat(new WindowSettings(null, null, null, false, null, Map.of()).toWindows())
                .isNull();
    }

    @Test
    void theTextsThatSavepointsHoldNeverChange() {
        assertThat(WindowSettings.canonical(FULL))
                .containsExactly(
                        entry("window-length", "10"),
                        entry("window-time", "time"),
                        entry("window-max-gap", "90s"),
                        entry("window-no-overlap", "true"),
                        entry("window-entity", "user"),
                        entry("window-offsets", "'it''s':9;'x.*':0..2,7"));
        assertThat(WindowSettings.canonical(null).values()).hasSize(6).containsOnly("");
        assertThat(PLAIN).hasToString("window-length=10, window-time=time");
    }

    @Test
    void windowsSurviveSerialization() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(FULL);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertThat(in.readObject()).isEqualTo(FULL);
        }
    }

    @Test
    void laterOffsetsForAColumnReplaceEarlierOnes() {
        assertThat(PLAIN.offsets("a", 1).offsets("b", 2).offsets("a", 3))
                .isEqualTo(PLAIN.offsets("b", 2).offsets("a", 3));
    }

    @ParameterizedTest
    @CsvSource({
        "5,5",
        "5.00,5",
        ".5,0.5",
        "1e3,1000",
        "0,0",
        "0d,0s",
        "60s,1min",
        "10 min,10min",
        "24h,1d",
        "1.5s,1500ms",
        "0.5d,12h",
        "1000ns,1us",
        "1001ns,1001ns",
        "18446744073709551615,18446744073709551615"
    })
    void aGapHasOneText(String given, String canonical) {
        assertThat(WindowSettings.of(withGap(given)).maxGap()).isEqualTo(canonical);
        assertThat(withGap(given)).isEqualTo(withGap(canonical));
    }

    @Test
    void aNumberIsTheGapThatItIsWrittenAs() {
        assertThat(List.of(PLAIN.maxGap(0.1), PLAIN.maxGap(0.1f), PLAIN.maxGap(new BigDecimal("0.10"))))
                .containsOnly(withGap("0.1"));
        assertThat(PLAIN.maxGap(2e23)).isEqualTo(withGap("2e23"));
        assertThat(PLAIN.maxGap(Long.MAX_VALUE)).isEqualTo(withGap("9223372036854775807"));
        for (double extreme : new double[] {Double.MIN_VALUE, Double.MAX_VALUE, -0.0}) {
            assertThat(WindowSettings.of(PLAIN.maxGap(extreme)).toWindows()).isEqualTo(PLAIN.maxGap(extreme));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'',must be a number",
        "5m,The units are",
        "NaN,must be a number",
        "1e99999,must be a number",
        "-1,is negative",
        "-1s,is negative",
        "0.5ns,whole number of nanoseconds",
        "1e401,400 digits",
        "1e-401,400 digits"
    })
    void aBadGapIsRefused(String given, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withGap(given))
                .withMessageStartingWith("window-max-gap")
                .withMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"9|9", "0, 2, 4|0,2,4", "0,1,2|0..2", "0..3,4 .. 8|0..8", "3..3|3", "2,1,0,0|2,1,0,0"})
    void offsetsHaveOneText(String given, String canonical) {
        assertThat(WindowSettings.of(withOffsets(given)).offsets()).containsExactly(entry("x", canonical));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|must be offsets such as",
                "1,|must be offsets such as",
                "0-8|must be offsets such as",
                "8..0|runs backwards",
                "-1|the offset -1, but those of a window of 10 rows are 0 to 9",
                "0..10|the offset 10",
                "0..2147483647|the offset 2147483647",
                "99999999999|outside any window"
            })
    void badOffsetsAreRefused(String given, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withOffsets(given))
                .withMessageStartingWith("window-offsets for 'x'")
                .withMessageContaining(problem);
    }

    @Test
    void badValuesAreRefusedAtOnce() {
        Map.<String, Runnable>of(
                        "window-length is 0", () -> SequenceWindows.of(0, "time"),
                        "window-time is empty", () -> SequenceWindows.of(1, ""),
                        "window-entity is empty", () -> PLAIN.entity(""),
                        "must be finite", () -> PLAIN.maxGap(Double.NaN),
                        "is negative", () -> PLAIN.maxGap(Duration.ofNanos(-1)),
                        "at least one offset", () -> PLAIN.offsets("x"),
                        "the offset 10", () -> PLAIN.offsets("x", 10))
                .forEach((problem, call) -> assertThatIllegalArgumentException()
                        .isThrownBy(call::run)
                        .withMessageContaining(problem));
    }

    @Test
    void incompleteSettingsNameWhatIsMissing() {
        assertThatIllegalArgumentException()
                .isThrownBy(new WindowSettings(3, null, null, false, null, Map.of())::toWindows)
                .withMessage("window-length is set, so also set window-time (the column that the rows are sorted by).");
        assertThatIllegalArgumentException()
                .isThrownBy(new WindowSettings(null, null, null, true, null, Map.of())::toWindows)
                .withMessageStartingWith(
                        "window-no-overlap is set, so also set window-length (the rows in a window) and window-time");
    }

    private static SequenceWindows withGap(String gap) {
        return new WindowSettings(10, "time", gap, false, null, Map.of()).toWindows();
    }

    private static SequenceWindows withOffsets(String offsets) {
        return new WindowSettings(10, "time", null, false, null, Map.of("x", offsets)).toWindows();
    }
}
