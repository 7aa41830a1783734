package io.millrace.tensors.internal.windows;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.Samples;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.SequenceWindows;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The finder against a reference that tries every row as a start, in unbounded integers. */
class RandomWindowsTest {
    /** A time is a count of ticks within the bits. A tick is worth a number, or that many seconds. */
    private record Scale(ColumnType type, int bits, boolean signed, String tick, boolean seconds) {}

    private static final List<Scale> SCALES = List.of(
            new Scale(ScalarType.INT8, 8, true, "1", false),
            new Scale(ScalarType.INT16, 16, true, "1", false),
            new Scale(ScalarType.INT32, 32, true, "1", false),
            new Scale(ScalarType.INT64, 64, true, "1", false),
            new Scale(ScalarType.UINT8, 8, false, "1", false),
            new Scale(ScalarType.UINT16, 16, false, "1", false),
            new Scale(ScalarType.UINT32, 32, false, "1", false),
            new Scale(ScalarType.UINT64, 64, false, "1", false),
            new Scale(ScalarType.FLOAT16, 9, true, "0.25", false),
            new Scale(ScalarType.FLOAT32, 20, true, "0.25", false),
            new Scale(ScalarType.FLOAT64, 50, true, "0.25", false),
            new Scale(new DecimalType(5, -2), 16, true, "1e2", false),
            new Scale(new DecimalType(38, 9), 126, true, "1e-9", false),
            new Scale(new DecimalType(76, 3), 250, true, "1e-3", false),
            new Scale(ScalarType.DATE, 32, true, "86400", true),
            new Scale(new TimeType(TimeResolution.MILLIS), 26, false, "1e-3", true),
            new Scale(new TimeType(TimeResolution.NANOS), 46, false, "1e-9", true),
            new Scale(new TimestampType(TimeResolution.SECONDS, null), 60, true, "1", true),
            new Scale(new TimestampType(TimeResolution.MICROS, "UTC"), 64, true, "1e-6", true),
            new Scale(new TimestampType(TimeResolution.NANOS, null), 64, true, "1e-9", true));

    private static final List<ColumnType> OTHER_ENTITIES = List.of(
            ScalarType.NULL,
            ScalarType.BOOL,
            ScalarType.STRING,
            ScalarType.BINARY,
            new FixedBinaryType(3),
            new FixedBinaryType(4));

    private record Row(BigInteger time, Integer entity) {}

    private record Outcome(List<Long> starts, int badRow, String badColumn) {}

    private Random random;
    private Scale scale;
    private ColumnType entityType;
    private BigInteger gap;
    private int length;
    private boolean overlap;
    private boolean refuseReturns;

    @Test
    void theFinderAgreesWithTheReferenceFromTheFirstRowAndFromAnyStart() {
        int found = 0;
        int refused = 0;
        for (int seed = 0; seed < 4000; seed++) {
            random = new Random(seed);
            SequenceWindows windows = chooseWindows(SCALES.get(seed % SCALES.size()));
            List<Row> rows = rows();
            Outcome expected = reference(rows);
            assertThat(find(windows, rows)).as("seed %d", seed).isEqualTo(expected);
            found += expected.starts().size();
            if (expected.badRow() >= 0) {
                refused++;
            } else if (!expected.starts().isEmpty()) {
                int index = random.nextInt(expected.starts().size());
                int from = expected.starts().get(index).intValue();
                assertThat(find(windows, rows.subList(from, rows.size())).starts().stream()
                                .map(start -> start + from))
                        .as("seed %d", seed)
                        .containsExactlyElementsOf(
                                expected.starts().stream().skip(index).toList());
            }
        }
        assertThat(found).isGreaterThan(20_000);
        assertThat(refused).isBetween(200, 2000);
    }

    private SequenceWindows chooseWindows(Scale chosen) {
        scale = chosen;
        length = 1 + random.nextInt(5);
        overlap = random.nextBoolean();
        refuseReturns = random.nextInt(4) > 0;
        entityType = switch (random.nextInt(3)) {
            case 0 -> null;
            case 1 -> OTHER_ENTITIES.get(random.nextInt(OTHER_ENTITIES.size()));
            default -> SCALES.get(random.nextInt(SCALES.size())).type();
        };
        SequenceWindows windows = SequenceWindows.of(length, "time");
        windows = overlap ? windows : windows.noOverlap();
        windows = entityType == null ? windows : windows.entity("user");
        gap = random.nextInt(6) == 0 ? null : new BigInteger(random.nextInt(scale.bits() + 1), random);
        if (gap == null) {
            return windows;
        }
        // A part of a tick on top changes nothing.
        BigDecimal amount = new BigDecimal(gap)
                .add(new BigDecimal(random.nextBoolean() ? "0" : "0.5"))
                .multiply(new BigDecimal(scale.tick()));
        return scale.seconds()
                ? windows.maxGap(Duration.ofSeconds(
                        amount.longValue(),
                        amount.remainder(BigDecimal.ONE).movePointRight(9).longValue()))
                : windows.maxGap(amount);
    }

    private List<Row> rows() {
        BigInteger span = BigInteger.ONE.shiftLeft(scale.bits());
        BigInteger least = scale.signed() ? span.shiftRight(1).negate() : BigInteger.ZERO;
        BigInteger most = least.add(span).subtract(BigInteger.ONE);
        BigInteger usual = gap == null ? BigInteger.TEN : gap;
        List<Row> rows = new ArrayList<>();
        BigInteger time = least;
        Integer entity = null;
        for (int i = random.nextInt(60); i > 0; i--) {
            if (entityType != null && entityType != ScalarType.NULL && random.nextInt(10) == 0) {
                Integer next = random.nextInt(8) == 0 ? null : random.nextInt(entityType == ScalarType.BOOL ? 2 : 30);
                time = Objects.equals(next, entity) ? time : least.add(new BigInteger(scale.bits(), random));
                entity = next;
            }
            BigInteger step = switch (random.nextInt(8)) {
                case 0 -> usual.add(BigInteger.ONE);
                case 1, 2 -> usual;
                case 3 -> BigInteger.valueOf(random.nextInt(30) == 0 ? -1 : 0);
                default -> usual.shiftRight(random.nextInt(20));
            };
            time = time.add(step).min(most).max(least);
            rows.add(new Row(random.nextInt(400) == 0 ? null : time, entity));
        }
        return rows;
    }

    private Outcome reference(List<Row> rows) {
        int good = 0;
        while (good < rows.size() && fault(rows, good) == null) {
            good++;
        }
        List<Long> starts = new ArrayList<>();
        int start = 0;
        while (start + length <= good) {
            boolean whole = IntStream.range(start + 1, start + length).allMatch(i -> {
                BigInteger distance =
                        rows.get(i).time().subtract(rows.get(i - 1).time());
                return sameEntity(rows, i - 1, i) && (gap == null || distance.compareTo(gap) <= 0);
            });
            if (whole) {
                starts.add((long) start);
            }
            start += whole && !overlap ? length : 1;
        }
        return good == rows.size() ? new Outcome(starts, -1, null) : new Outcome(starts, good, fault(rows, good));
    }

    private String fault(List<Row> rows, int i) {
        boolean continues = i > 0 && sameEntity(rows, i - 1, i);
        if (refuseReturns && !continues && IntStream.range(0, i).anyMatch(k -> sameEntity(rows, k, i))) {
            return "user";
        }
        BigInteger time = rows.get(i).time();
        return time == null || (continues && time.compareTo(rows.get(i - 1).time()) < 0) ? "time" : null;
    }

    private static boolean sameEntity(List<Row> rows, int a, int b) {
        return Objects.equals(rows.get(a).entity(), rows.get(b).entity());
    }

    private Outcome find(SequenceWindows windows, List<Row> rows) {
        WindowFinder finder = new WindowFinder(windows, scale.type(), entityType, refuseReturns);
        List<Long> starts = new ArrayList<>();
        int from = 0;
        while (from < rows.size()) {
            int to = Math.min(rows.size(), from + random.nextInt(15));
            List<Row> piece = rows.subList(from, to);
            ColumnData times = sliced(
                    scale.type(), piece.stream().map(row -> time(row.time())).toList());
            ColumnData entities = entityType == null
                    ? null
                    : sliced(
                            entityType,
                            piece.stream().map(row -> entity(row.entity())).toList());
            int before = from;
            try {
                finder.add(times, entities, start -> {
                    assertThat(start + length - 1).isBetween((long) before, to - 1L);
                    starts.add(start);
                });
            } catch (BadRowException e) {
                return new Outcome(starts, from + e.row(), finder.badColumn());
            }
            from = to;
        }
        return new Outcome(starts, -1, null);
    }

    private Object time(BigInteger ticks) {
        return ticks == null || scale.seconds() ? ticks : new BigDecimal(ticks).multiply(new BigDecimal(scale.tick()));
    }

    private Object entity(Integer id) {
        if (id == null) {
            return null;
        } else if (entityType == ScalarType.STRING) {
            return "é".repeat(id / 3) + List.of("", "a", "b").get(id % 3);
        } else if (entityType == ScalarType.BINARY) {
            return new byte[id];
        } else if (entityType instanceof FixedBinaryType binary) {
            byte[] bytes = new byte[binary.width()];
            bytes[bytes.length - 1] = (byte) -id;
            return bytes;
        }
        return entityType instanceof DecimalType ? id * 100 : id;
    }

    /** The values as a view into a longer column. */
    private ColumnData sliced(ColumnType type, List<Object> values) {
        int before = random.nextBoolean() ? 0 : random.nextInt(11);
        List<Object> all = new ArrayList<>(Collections.nCopies(before, null));
        all.addAll(values);
        return Batches.column(Samples.batch(type, all.toArray()), 0).slice(before, values.size());
    }
}
