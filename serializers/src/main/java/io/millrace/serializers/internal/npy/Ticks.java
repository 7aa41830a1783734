package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.TimeResolution;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;

/** Converts the ticks of a datetime64 or timedelta64 to another resolution, exactly or not at all. */
final class Ticks {
    /** NumPy's NaT. */
    static final long NOT_A_TIME = Long.MIN_VALUE;

    private static final BigInteger ATTOSECONDS = BigInteger.TEN.pow(18);

    private final Dtype dtype;
    private final TimeResolution resolution;
    /** The months in a tick of years or months, which have no fixed length and are first turned into days; or 0. */
    private final long months;

    private final BigInteger factor;
    private final long divisor;

    Ticks(Dtype dtype, TimeResolution resolution) {
        this.dtype = dtype;
        this.resolution = resolution;
        months = dtype.multiple()
                * (dtype.unit().equals("Y") ? 12L : dtype.unit().equals("M") ? 1L : 0L);
        BigInteger wanted = ATTOSECONDS.divide(BigInteger.valueOf(resolution.ticksPerSecond()));
        // As in NumPy, ticks without a unit take on any.
        BigInteger stored = dtype.unit().isEmpty()
                ? wanted
                : attoseconds(dtype.unit()).multiply(BigInteger.valueOf(months > 0 ? 1 : dtype.multiple()));
        BigInteger common = stored.gcd(wanted);
        factor = stored.divide(common);
        divisor = wanted.divide(common).longValueExact();
    }

    private static BigInteger attoseconds(String unit) {
        long seconds = switch (unit) {
            case "W" -> 7 * 86_400;
            case "Y", "M", "D" -> 86_400;
            case "h" -> 3600;
            case "m" -> 60;
            default -> 1;
        };
        int thousandths = unit.length() == 2 ? "munpfa".indexOf(unit.charAt(0)) + 1 : 0;
        return BigInteger.TEN.pow(18 - 3 * thousandths).multiply(BigInteger.valueOf(seconds));
    }

    long convert(long ticks) {
        if (ticks == 0) {
            return 0;
        } else if (months > 0 && dtype.kind() == 'm') {
            throw inexact(ticks);
        }
        try {
            long even = months == 0
                    ? ticks
                    : LocalDate.EPOCH
                            .plusMonths(Math.multiplyExact(ticks, months))
                            .toEpochDay();
            if (divisor > 1 && even % divisor != 0) {
                throw inexact(ticks);
            }
            return Math.multiplyExact(divisor > 1 ? even / divisor : even, factor.longValueExact());
        } catch (ArithmeticException | DateTimeException e) {
            throw inexact(ticks);
        }
    }

    private BadDataException inexact(long ticks) {
        return new BadDataException("it holds the " + dtype + " value " + ticks + ", which a 64-bit count of "
                + resolution + " cannot hold exactly.");
    }
}
