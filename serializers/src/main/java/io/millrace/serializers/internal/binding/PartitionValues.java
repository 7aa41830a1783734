package io.millrace.serializers.internal.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.convert.Constants;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.Scalars;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the text of a partition value, as Hive, Spark, pyarrow and Delta write it. */
public final class PartitionValues {
    /** Some writers give the exponent of a tiny decimal. One of many digits would take for ever to expand. */
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");

    private PartitionValues() {}

    /**
     * A column of one row.
     *
     * @throws IllegalArgumentException if the text is no value of the type
     */
    public static ColumnData parse(ColumnType type, @Nullable String text) {
        try {
            return Constants.of(type, text == null ? null : value(type, text));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException("the partition value '" + text + "' does not fit " + type, e);
        }
    }

    private static Object value(ColumnType type, String text) {
        if (type == ScalarType.STRING) {
            return text;
        } else if (type == ScalarType.BINARY || type instanceof FixedBinaryType) {
            return text.getBytes(UTF_8);
        } else if (type == ScalarType.DATE) {
            return LocalDate.parse(text);
        } else if (type instanceof TimeType) {
            return LocalTime.parse(text);
        } else if (type instanceof TimestampType stamp) {
            OffsetDateTime time = timestamp(text);
            return stamp.zone() == null ? LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC) : time.toInstant();
        } else if (NUMBER.matcher(text).matches()) {
            return Scalars.isFloat(type) ? (Number) Double.valueOf(text) : new BigDecimal(text);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            case "nan" -> Double.NaN;
            case "inf", "infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw new IllegalArgumentException();
        };
    }

    /** Without an offset it is taken as UTC, since the writer's zone is not recorded. */
    private static OffsetDateTime timestamp(String text) {
        String iso = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
        return time instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : (OffsetDateTime) time;
    }
}
