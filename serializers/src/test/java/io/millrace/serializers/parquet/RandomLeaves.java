package io.millrace.serializers.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.LogicalTypeAnnotation.bsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.enumType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.float16Type;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.jsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.unknownType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import io.millrace.serializers.parquet.Model.Cell;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Models of single values: every physical type, with every annotation that suits it. */
final class RandomLeaves {
    private static final int KINDS = 31;

    private final String name;
    private final Repetition repetition;

    private RandomLeaves(String name, Repetition repetition) {
        this.name = name;
        this.repetition = repetition;
    }

    /** A leaf whose values are few, many, or few at first and then many, which makes a dictionary overflow. */
    static Model next(Random random, String name, Repetition repetition) {
        Model model = new RandomLeaves(name, repetition).kind(random);
        int distinct = new int[] {1, 3, 40, 700, Integer.MAX_VALUE}[random.nextInt(5)];
        int[] repetitive = {random.nextBoolean() ? 0 : 60};
        long salt = random.nextLong();
        return new Model(model.stored(), model.type(), source -> {
            int pick = source.nextInt(repetitive[0]-- > 0 ? Math.min(2, distinct) : distinct);
            return model.cells().apply(new Random(salt + pick * 0x9E3779B97F4A7C15L));
        });
    }

    private Model kind(Random random) {
        TimeUnit unit = TimeUnit.values()[random.nextInt(3)];
        int width = 1 + random.nextInt(20);
        return switch (random.nextInt(KINDS)) {
            case 0, 1 -> leaf(BOOLEAN, 0, null, ScalarType.BOOL, Random::nextBoolean, v -> v);
            case 2 -> leaf(INT32, 0, null, ScalarType.INT32, r -> r.nextInt() >> r.nextInt(32), v -> v);
            case 3 -> leaf(INT64, 0, null, ScalarType.INT64, r -> r.nextLong() >> r.nextInt(64), v -> v);
            case 4 -> leaf(FLOAT, 0, null, ScalarType.FLOAT32, r -> Float.intBitsToFloat(r.nextInt()), v -> v);
            case 5 -> leaf(DOUBLE, 0, null, ScalarType.FLOAT64, r -> Double.longBitsToDouble(r.nextLong()), v -> v);
            case 6 -> leaf(BINARY, 0, null, ScalarType.BINARY, r -> bytes(r, r.nextInt(40)), ByteBuffer::wrap);
            case 7 -> leaf(BINARY, 0, bsonType(), ScalarType.BINARY, r -> bytes(r, r.nextInt(9)), ByteBuffer::wrap);
            case 8 -> fixed(width, null);
            case 9 -> fixed(16, uuidType());
            case 10 -> fixed(12, LogicalTypeAnnotation.IntervalLogicalTypeAnnotation.getInstance());
            case 11 -> text(stringType());
            case 12 -> text(random.nextBoolean() ? enumType() : jsonType());
            case 13 -> leaf(INT32, 0, intType(8, true), ScalarType.INT8, r -> r.nextInt() >> 24, v -> v);
            case 14 -> leaf(INT32, 0, intType(16, true), ScalarType.INT16, r -> r.nextInt() >> 16, v -> v);
            case 15 -> leaf(INT32, 0, intType(8, false), ScalarType.UINT8, r -> r.nextInt(256), v -> v);
            case 16 -> leaf(INT32, 0, intType(16, false), ScalarType.UINT16, r -> r.nextInt(65536), v -> v);
            case 17 -> leaf(INT32, 0, intType(32, false), ScalarType.UINT32, Random::nextInt, Integer::toUnsignedLong);
            case 18 ->
                leaf(
                        INT64,
                        0,
                        intType(64, false),
                        ScalarType.UINT64,
                        Random::nextLong,
                        v -> new BigInteger(Long.toUnsignedString(v)));
            case 19 ->
                leaf(INT32, 0, dateType(), ScalarType.DATE, r -> r.nextInt() >> 12, v -> LocalDate.ofEpochDay(v));
            case 20 -> time(unit);
            case 21, 22 -> timestamp(unit, random.nextBoolean());
            case 23 -> int96();
            case 24 ->
                leaf(
                        INT32,
                        0,
                        decimalType(2, 9),
                        new DecimalType(9, 2),
                        r -> r.nextInt() >> 3,
                        v -> BigDecimal.valueOf(v, 2));
            case 25 ->
                leaf(
                        INT64,
                        0,
                        decimalType(5, 18),
                        new DecimalType(18, 5),
                        r -> r.nextLong() >> 5,
                        v -> BigDecimal.valueOf(v, 5));
            case 26 -> decimal(BINARY, 1 + random.nextInt(31));
            case 27 -> decimal(FIXED_LEN_BYTE_ARRAY, 1 + random.nextInt(32));
            case 28 -> float16();
            case 29 -> leaf(INT64, 0, intType(64, true), ScalarType.INT64, Random::nextLong, v -> v);
            default ->
                repetition == Repetition.OPTIONAL
                        ? new Model(stored(INT32, 0, unknownType()), ScalarType.NULL, r -> new Cell(null, List.of()))
                        : leaf(INT32, 0, intType(32, true), ScalarType.INT32, Random::nextInt, v -> v);
        };
    }

    private Model fixed(int width, LogicalTypeAnnotation annotation) {
        return leaf(
                FIXED_LEN_BYTE_ARRAY,
                width,
                annotation,
                new FixedBinaryType(width),
                r -> bytes(r, width),
                ByteBuffer::wrap);
    }

    private Model text(LogicalTypeAnnotation annotation) {
        return leaf(
                BINARY,
                0,
                annotation,
                ScalarType.STRING,
                r -> ("pré/".repeat(r.nextInt(6)) + (r.nextInt(8) == 0 ? "" : r.nextInt())).getBytes(UTF_8),
                v -> new String(v, UTF_8));
    }

    private Model time(TimeUnit unit) {
        long nanos = ChronoUnit.valueOf(unit.name()).getDuration().toNanos();
        TimeType type = new TimeType(TimeResolution.valueOf(unit.name()));
        return unit == TimeUnit.MILLIS
                ? leaf(
                        INT32,
                        0,
                        timeType(true, unit),
                        type,
                        r -> r.nextInt(86_400_000),
                        v -> LocalTime.ofNanoOfDay(v * nanos))
                : leaf(
                        INT64,
                        0,
                        timeType(false, unit),
                        type,
                        r -> r.nextLong(86_400_000_000_000L / nanos),
                        v -> LocalTime.ofNanoOfDay(v * nanos));
    }

    private Model timestamp(TimeUnit unit, boolean utc) {
        TimestampType type = new TimestampType(TimeResolution.valueOf(unit.name()), utc ? "UTC" : null);
        return leaf(INT64, 0, timestampType(utc, unit), type, r -> r.nextLong() >> 16, v -> {
            Instant instant = Instant.EPOCH.plus(v, ChronoUnit.valueOf(unit.name()));
            return utc ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        });
    }

    private Model int96() {
        return new Model(stored(INT96, 0, null), new TimestampType(TimeResolution.MICROS, null), r -> {
            LocalDate day = LocalDate.ofEpochDay(r.nextInt() >> 12);
            long nanos = r.nextLong(86_400_000_000_000L);
            NanoTime value = new NanoTime((int) day.getLong(JulianFields.JULIAN_DAY), nanos);
            return Cell.of(day.atTime(LocalTime.ofNanoOfDay(nanos / 1000 * 1000)), value::writeValue);
        });
    }

    private Model decimal(PrimitiveTypeName physical, int width) {
        int precision = (int) ((8 * width - 1) * Math.log10(2));
        boolean fixed = physical == FIXED_LEN_BYTE_ARRAY;
        return leaf(
                physical,
                width,
                decimalType(1, precision),
                new DecimalType(precision, 1),
                r -> {
                    BigInteger value =
                            new BigInteger(bytes(r, 1 + r.nextInt(width))).remainder(BigInteger.TEN.pow(precision));
                    byte[] shortest = value.toByteArray();
                    byte[] padded = new byte[fixed ? width : shortest.length];
                    Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
                    System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
                    return padded;
                },
                v -> new BigDecimal(new BigInteger(v), 1));
    }

    private Model float16() {
        return leaf(
                FIXED_LEN_BYTE_ARRAY,
                2,
                float16Type(),
                ScalarType.FLOAT16,
                r -> new byte[] {(byte) r.nextInt(), (byte) (4 + r.nextInt(120))},
                v -> Math.scalb(1 + ((v[1] & 3) * 256 + (v[0] & 0xFF)) / 1024f, (v[1] >> 2) - 15));
    }

    private <T> Model leaf(
            PrimitiveTypeName physical,
            int width,
            LogicalTypeAnnotation annotation,
            ColumnType type,
            Function<Random, T> values,
            Function<T, Object> meaning) {
        return new Model(stored(physical, width, annotation), type, random -> {
            T value = values.apply(random);
            return Cell.of(meaning.apply(value), out -> {
                switch (physical) {
                    case BOOLEAN -> out.addBoolean((Boolean) value);
                    case INT32 -> out.addInteger((Integer) value);
                    case INT64 -> out.addLong((Long) value);
                    case FLOAT -> out.addFloat((Float) value);
                    case DOUBLE -> out.addDouble((Double) value);
                    default -> out.addBinary(Binary.fromConstantByteArray((byte[]) value));
                }
            });
        });
    }

    private Type stored(PrimitiveTypeName physical, int width, LogicalTypeAnnotation annotation) {
        return Types.primitive(physical, repetition)
                .length(physical == FIXED_LEN_BYTE_ARRAY ? width : 0)
                .as(annotation)
                .named(name);
    }

    private static byte[] bytes(Random random, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
