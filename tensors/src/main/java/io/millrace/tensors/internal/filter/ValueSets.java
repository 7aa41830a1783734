package io.millrace.tensors.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.internal.sql.Literals;
import io.millrace.tensors.internal.sql.Operator;
import io.millrace.tensors.internal.sql.SqlText;
import io.millrace.tensors.internal.sql.Times;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes the set of a type's values that pass a comparison with literals.
 *
 * @param column its name, for messages
 * @param declared its type, for messages
 * @param type the type of the values: the column's, or that of its elements
 */
record ValueSets(String column, ColumnType declared, ColumnType type, Scratch scratch) {

    /** For {@code <>} these are the values that fail. */
    ValueSet compared(Operator operator, Object literal) {
        if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
            return anyOf(List.of(literal));
        }
        Object value = fit(literal);
        if (Family.of(type) == Family.BYTES) {
            return new ByteSets.Side(new ByteKeys(type), operator, (byte[]) value);
        }
        Scale scale = Scale.of(type);
        Scale.Position position = scale.locate(value);
        BigInteger low = switch (operator) {
            case GREATER -> position.floor().add(BigInteger.ONE).max(scale.min());
            case AT_LEAST -> position.ceiling().max(scale.min());
            default -> scale.min();
        };
        BigInteger high = switch (operator) {
            case LESS -> position.ceiling().subtract(BigInteger.ONE).min(scale.max());
            case AT_MOST -> position.floor().min(scale.max());
            default -> scale.max();
        };
        if (low.compareTo(high) > 0) {
            return anyOf(List.of());
        } else if (type instanceof DecimalType) {
            ByteKeys keys = new ByteKeys(type);
            return operator.holds(1)
                    ? new ByteSets.Side(keys, Operator.AT_LEAST, keys.ofUnscaled(low))
                    : new ByteSets.Side(keys, Operator.AT_MOST, keys.ofUnscaled(high));
        }
        LongKeys keys = new LongKeys(type, scratch.keys);
        return new LongSets.Interval(keys, keys.of(low), keys.of(high));
    }

    ValueSet anyOf(List<Object> literals) {
        Stream<Object> values = literals.stream().map(this::fit);
        if (Family.of(type) == Family.BYTES) {
            return new ByteSets.Points(
                    new ByteKeys(type), values.map(byte[].class::cast).toList());
        } else if (Family.of(type) == Family.NONE) {
            throw mismatch(literals.get(0));
        }
        Scale scale = Scale.of(type);
        Stream<BigInteger> steps =
                values.map(scale::locate).filter(scale::holds).map(Scale.Position::floor);
        if (type instanceof DecimalType) {
            ByteKeys keys = new ByteKeys(type);
            return new ByteSets.Points(keys, steps.map(keys::ofUnscaled).toList());
        }
        LongKeys keys = new LongKeys(type, scratch.keys);
        long[] sorted = steps.mapToLong(keys::of).sorted().distinct().toArray();
        return sorted.length == 1
                ? new LongSets.Interval(keys, sorted[0], sorted[0])
                : new LongSets.Points(keys, sorted);
    }

    /** The literal as the type's family takes it: bytes, a Boolean, a Number, a LocalTime or a LocalDateTime. */
    Object fit(Object literal) {
        Family family = Family.of(type);
        if (literal instanceof String text && (family == Family.MOMENT || family == Family.TIME)) {
            try {
                return family == Family.TIME ? Times.time(text) : Times.timestamp(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(refusal(literal) + " " + e.getMessage() + ".", e);
            }
        } else if (literal instanceof String text && family == Family.BYTES) {
            return text.getBytes(UTF_8);
        } else if (literal instanceof LocalDate date && family == Family.MOMENT) {
            return date.atStartOfDay();
        }
        boolean fits = switch (family) {
            case BOOLEAN -> literal instanceof Boolean;
            case NUMBER -> literal instanceof Number;
            case BYTES -> literal instanceof byte[];
            case MOMENT -> literal instanceof LocalDateTime;
            case TIME -> literal instanceof LocalTime;
            case NONE -> false;
        };
        if (!fits) {
            throw mismatch(literal);
        }
        return literal;
    }

    private IllegalArgumentException mismatch(Object literal) {
        String advice = switch (Family.of(type)) {
            case BOOLEAN -> "Compare it with TRUE or FALSE.";
            case NUMBER -> "Compare it with a number, without quotes.";
            case BYTES -> "Compare it with text in single quotes.";
            case MOMENT -> "Compare it with a date or timestamp, such as '2026-01-31'.";
            case TIME -> "Compare it with a time, such as '23:59:00'.";
            case NONE -> "Search a list or tensor with ARRAY_CONTAINS, and name a struct's field as a.b.";
        };
        return new IllegalArgumentException(refusal(literal) + " " + advice);
    }

    private String refusal(Object literal) {
        return "The filter cannot compare the column '" + column + "', which is " + declared + ", with the "
                + Literals.kind(literal) + " " + SqlText.brief(literal) + ".";
    }
}
