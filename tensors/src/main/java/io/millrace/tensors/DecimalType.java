package io.millrace.tensors;

/** An exact number of up to {@code precision} digits, of which {@code scale} follow the point. */
public record DecimalType(int precision, int scale) implements ColumnType {
    public DecimalType {
        if (precision < 1 || precision > 76) {
            throw new IllegalArgumentException("a decimal has 1 to 76 digits, not " + precision);
        }
        if (scale < -76 || scale > 76) {
            throw new IllegalArgumentException("a decimal's scale is between -76 and 76, not " + scale);
        }
    }

    @Override
    public String toString() {
        return "decimal(" + precision + ", " + scale + ")";
    }
}
