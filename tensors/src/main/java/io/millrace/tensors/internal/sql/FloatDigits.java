package io.millrace.tensors.internal.sql;

import io.millrace.tensors.internal.values.Float16;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Converts between decimals and floats of 2, 4 or 8 bytes, which are all held as doubles. */
public final class FloatDigits {
    private FloatDigits() {}

    /** The nearest float of that width, with ties to even. It is infinite for a number beyond the largest. */
    public static double round(BigDecimal number, int width) {
        double nearest = Double.parseDouble(number.toString());
        if (width == 8 || nearest == 0 || Double.isInfinite(nearest)) {
            return nearest;
        }
        // The double may fall on a tie of the narrower type that the number is not on. An odd double is never a tie.
        if ((Double.doubleToRawLongBits(nearest) & 1) == 0) {
            int side = number.compareTo(new BigDecimal(nearest));
            nearest = side == 0 ? nearest : Math.nextAfter(nearest, side * Double.POSITIVE_INFINITY);
        }
        return width == 4 ? (float) nearest : Float16.toFloat(Float16.fromDouble(nearest));
    }

    /** The fewest digits that round to a finite float. {@code Double.toString} gives more before Java 19. */
    public static BigDecimal shortest(double value, int width) {
        BigDecimal exact = new BigDecimal(value);
        BigDecimal best = exact;
        int fewest = 1;
        int most = 17;
        while (fewest <= most) {
            int digits = (fewest + most) / 2;
            BigDecimal candidate = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            boolean fits = round(candidate, width) == value;
            if (!fits) {
                // At a power of two, floats lie twice as far apart on the side away from zero.
                candidate = exact.round(new MathContext(digits, RoundingMode.UP));
                fits = round(candidate, width) == value;
            }
            if (fits) {
                best = candidate;
                most = digits - 1;
            } else {
                fewest = digits + 1;
            }
        }
        return best.stripTrailingZeros();
    }
}
