package io.millrace.tensors.internal.sql;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates and times in ISO order. Where no offset is given it is UTC, whatever the JVM's zone. */
public final class Times {
    private static final String DAY = "(?<year>\\d{4}|[+-]\\d{4,9})-(?<month>\\d\\d?)-(?<day>\\d\\d?)";
    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d)(:(?<second>\\d\\d)(\\.(?<part>\\d{1,9}))?)?";
    private static final Pattern DATE = Pattern.compile(DAY);
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(
            DAY + "([T ]" + CLOCK + " ?(Z|UTC|(?<offset>[+-]\\d\\d(:?\\d\\d)?))?)?", Pattern.CASE_INSENSITIVE);

    private Times() {}

    static LocalDate date(String text) {
        return read(text, DATE, "a date such as '2026-01-31'", Times::day);
    }

    public static LocalTime time(String text) {
        return read(text, TIME, "a time such as '23:59:59.5'", Times::clock);
    }

    /** A date alone is its midnight. */
    public static LocalDateTime timestamp(String text) {
        String example = "a date or timestamp such as '2026-01-31' or '2026-01-31 23:59:59.5+01:00'";
        return read(text, TIMESTAMP, example, found -> {
            LocalDateTime local = day(found).atTime(found.group("hour") == null ? LocalTime.MIDNIGHT : clock(found));
            String offset = found.group("offset");
            return offset == null
                    ? local
                    : local.minusSeconds(ZoneOffset.of(offset).getTotalSeconds());
        });
    }

    static LocalDateTime inUtc(Instant instant) {
        try {
            return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("The year of " + instant + " has more than 9 digits", e);
        }
    }

    private static <T> T read(String text, Pattern pattern, String expected, Function<Matcher, T> reader) {
        Matcher found = pattern.matcher(text.strip());
        if (!found.matches()) {
            throw new IllegalArgumentException("Expected " + expected + " but found " + SqlText.brief(text));
        }
        try {
            return reader.apply(found);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("There is no " + SqlText.brief(text) + ": " + e.getMessage(), e);
        }
    }

    private static LocalDate day(Matcher found) {
        return LocalDate.of(number(found, "year"), number(found, "month"), number(found, "day"));
    }

    private static LocalTime clock(Matcher found) {
        String part = found.group("part");
        int nanos = part == null ? 0 : Integer.parseInt(part + "0".repeat(9 - part.length()));
        return LocalTime.of(number(found, "hour"), number(found, "minute"), number(found, "second"), nanos);
    }

    private static int number(Matcher found, String group) {
        String digits = found.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
