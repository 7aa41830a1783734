package io.millrace.tensors;

import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.values.Scalars;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * A dense, row-major, read-only block of values without nulls. The typed buffers are views of the batch: they copy
 * nothing, and stay valid for as long as they are held.
 */
public final class Tensor {
    private final String name;
    private final ColumnType elementType;
    private final FixedData values;
    private final int[] shape;

    Tensor(String name, ColumnType elementType, FixedData values, int[] shape) {
        this.name = name;
        this.elementType = elementType;
        this.values = values;
        this.shape = shape;
    }

    public ColumnType elementType() {
        return elementType;
    }

    /** The dimensions. In a whole column's tensor, the first is the number of rows. */
    public int[] shape() {
        return shape.clone();
    }

    /** The number of values. */
    public int size() {
        return values.length();
    }

    /** The values of any type, little-endian. A boolean is a byte of 0 or 1. */
    public ByteBuffer bytes() {
        return Scalars.view(values.values(), values.position(0), values.length() * values.width());
    }

    /** Float32 values. */
    public FloatBuffer floats() {
        return bytesIf(elementType == ScalarType.FLOAT32, "floats").asFloatBuffer();
    }

    /** Float64 values. */
    public DoubleBuffer doubles() {
        return bytesIf(elementType == ScalarType.FLOAT64, "doubles").asDoubleBuffer();
    }

    /** Int16 values, or the bits of uint16 and float16 values. */
    public ShortBuffer shorts() {
        return bytesIf(isIntegral(2) || elementType == ScalarType.FLOAT16, "shorts")
                .asShortBuffer();
    }

    /** Int32 values, the bits of uint32 values, dates, or 32-bit times. */
    public IntBuffer ints() {
        return bytesIf(isIntegral(4), "ints").asIntBuffer();
    }

    /** Int64 values, the bits of uint64 values, timestamps, or 64-bit times. */
    public LongBuffer longs() {
        return bytesIf(isIntegral(8), "longs").asLongBuffer();
    }

    /** A copy of any numbers or booleans, each rounded to the nearest float. */
    public float[] toFloatArray() {
        float[] result = new float[size()];
        if (elementType == ScalarType.FLOAT32) {
            floats().get(result);
            return result;
        }
        require(Scalars.isNumber(elementType), "numbers");
        for (int i = 0; i < result.length; i++) {
            result[i] = (float) Scalars.asDouble(elementType, values, i);
        }
        return result;
    }

    /** One number or boolean, by an index for each dimension. */
    public double getDouble(int... index) {
        require(Scalars.isNumber(elementType), "numbers");
        if (index.length != shape.length) {
            throw new IllegalArgumentException(this + " needs " + shape.length + " indexes, not " + index.length);
        }
        int flat = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            flat = flat * shape[axis] + Objects.checkIndex(index[axis], shape[axis]);
        }
        return Scalars.asDouble(elementType, values, flat);
    }

    /** A view of one entry of the first dimension. */
    public Tensor get(int index) {
        Objects.checkIndex(index, shape.length == 0 ? 0 : shape[0]);
        int stride = size() / shape[0];
        return new Tensor(
                name, elementType, values.slice(index * stride, stride), Arrays.copyOfRange(shape, 1, shape.length));
    }

    private boolean isIntegral(int width) {
        return values.width() == width
                && elementType != ScalarType.FLOAT32
                && elementType != ScalarType.FLOAT64
                && !(elementType instanceof FixedBinaryType);
    }

    private ByteBuffer bytesIf(boolean fits, String wanted) {
        require(fits, wanted);
        return bytes();
    }

    private void require(boolean fits, String wanted) {
        if (!fits) {
            throw new IllegalArgumentException(
                    "Column '" + name + "' holds " + elementType + ", which cannot be viewed as " + wanted);
        }
    }

    @Override
    public String toString() {
        return name + ": " + elementType + Arrays.toString(shape);
    }
}
