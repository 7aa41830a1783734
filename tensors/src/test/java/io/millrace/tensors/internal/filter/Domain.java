package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A column of one type, the awkward values that it may hold, and the literals that it may meet. */
record Domain(String name, ColumnType type, List<Object> values, List<Object> literals) {
    private static final List<Object> NUMBERS = Stream.concat(
                    Stream.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY),
                    Stream.of("""
                    0 1 -1 2 3 2.5 -2.5 0.1 0.10001 -0.005 127 128 -128 -129 255 256 32767 -32768 65504 65535 65536
                    2147483647 -2147483648 4294967295 9007199254740992 9007199254740993 9223372036854775807
                    -9223372036854775808 9223372036854775808 18446744073709551615 18446744073709551616
                    1e-30 -1e-30 1e30 -1e30 1e39 1e400 -1e400 1e-400""".split("\\s+")).map(BigDecimal::new))
            .map(Object.class::cast)
            .toList();
    private static final List<Object> BYTES = List.of(
            "",
            "a",
            "ab",
            "b",
            "o'b",
            "é",
            "\uFF5E",
            "😀",
            "a long common prefix 1",
            "a long common prefix 2",
            new byte[] {0},
            new byte[] {'a', 0},
            new byte[] {-1, -1});
    private static final List<Object> MOMENTS = Stream.of(
                    "0001-01-01T00:00",
                    "1969-12-31T00:00",
                    "1969-12-31T23:59:59.999",
                    "1970-01-01T00:00",
                    "1970-01-01T00:00:00.000000001",
                    "2026-01-01T00:00",
                    "2026-01-01T00:00:01",
                    "9999-12-31T00:00")
            .map(LocalDateTime::parse)
            .flatMap(time -> Stream.<Object>of(time, time.toLocalDate(), time.toInstant(ZoneOffset.UTC)))
            .toList();
    private static final List<Object> TIMES =
            List.of(LocalTime.MIN, LocalTime.NOON, LocalTime.NOON.plusNanos(1), LocalTime.of(23, 59), LocalTime.MAX);

    static List<Domain> all() {
        List<Domain> all = new ArrayList<>();
        add(all, List.of(false, true), ScalarType.BOOL);
        add(all, NUMBERS, ScalarType.INT8, ScalarType.INT16, ScalarType.INT32, ScalarType.INT64);
        add(all, NUMBERS, ScalarType.UINT8, ScalarType.UINT16, ScalarType.UINT32, ScalarType.UINT64);
        add(all, NUMBERS, ScalarType.FLOAT16, ScalarType.FLOAT32, ScalarType.FLOAT64);
        add(all, NUMBERS, new DecimalType(9, 2), new DecimalType(38, 0), new DecimalType(76, 30));
        add(all, BYTES, ScalarType.STRING, ScalarType.BINARY, new FixedBinaryType(2));
        add(all, MOMENTS, ScalarType.DATE, new TimestampType(TimeResolution.NANOS, null));
        add(all, MOMENTS, new TimestampType(TimeResolution.MILLIS, "Europe/Oslo"));
        add(all, TIMES, new TimeType(TimeResolution.SECONDS), new TimeType(TimeResolution.NANOS));
        return all;
    }

    private static void add(List<Domain> all, List<Object> literals, ColumnType... types) {
        for (ColumnType type : types) {
            List<Object> values = new ArrayList<>();
            if (type.toString().startsWith("float")) {
                values.addAll(List.of(Double.NaN, -0.0));
                literals.forEach(
                        value -> values.add(Rows.of(type, value).column(0).getDouble(0)));
            } else {
                literals.stream().filter(value -> fits(type, value)).forEach(values::add);
            }
            all.add(new Domain(type.toString(), type, values, literals));
        }
    }

    private static boolean fits(ColumnType type, Object value) {
        try {
            Rows.of(type, value);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
