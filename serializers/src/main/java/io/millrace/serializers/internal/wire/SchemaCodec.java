package io.millrace.serializers.internal.wire;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Writes schemas into state and records. Savepoints hold these tags, so a tag never changes its meaning. */
public final class SchemaCodec {
    /** A scalar's tag is its place here. Add only at the end. */
    private static final List<ScalarType> SCALARS = List.of(
            ScalarType.NULL,
            ScalarType.BOOL,
            ScalarType.INT8,
            ScalarType.INT16,
            ScalarType.INT32,
            ScalarType.INT64,
            ScalarType.UINT8,
            ScalarType.UINT16,
            ScalarType.UINT32,
            ScalarType.UINT64,
            ScalarType.FLOAT16,
            ScalarType.FLOAT32,
            ScalarType.FLOAT64,
            ScalarType.STRING,
            ScalarType.BINARY,
            ScalarType.DATE);

    private static final List<TimeResolution> RESOLUTIONS =
            List.of(TimeResolution.SECONDS, TimeResolution.MILLIS, TimeResolution.MICROS, TimeResolution.NANOS);

    private static final int DECIMAL = 64;
    private static final int TIME = 65;
    private static final int TIMESTAMP = 66;
    private static final int FIXED_BINARY = 67;
    private static final int LIST = 68;
    private static final int MAP = 69;
    private static final int STRUCT = 70;
    private static final int TENSOR = 71;

    private SchemaCodec() {}

    public static void write(DataOutput out, TensorSchema schema) throws IOException {
        writeFields(out, schema.fields());
    }

    public static TensorSchema read(DataInput in) throws IOException {
        return new TensorSchema(readFields(in));
    }

    private static void writeFields(DataOutput out, List<TensorField> fields) throws IOException {
        Varints.write(out, fields.size());
        for (TensorField field : fields) {
            Varints.writeString(out, field.name());
            writeType(out, field.type());
        }
    }

    private static List<TensorField> readFields(DataInput in) throws IOException {
        List<TensorField> fields = new ArrayList<>();
        for (int left = Varints.readInt(in); left > 0; left--) {
            fields.add(new TensorField(Varints.readString(in), readType(in)));
        }
        return fields;
    }

    private static void writeType(DataOutput out, ColumnType type) throws IOException {
        if (type instanceof ScalarType scalar) {
            out.writeByte(SCALARS.indexOf(scalar));
        } else if (type instanceof DecimalType decimal) {
            out.writeByte(DECIMAL);
            out.writeByte(decimal.precision());
            out.writeByte(decimal.scale());
        } else if (type instanceof TimeType time) {
            out.writeByte(TIME);
            out.writeByte(RESOLUTIONS.indexOf(time.resolution()));
        } else if (type instanceof TimestampType timestamp) {
            out.writeByte(TIMESTAMP);
            out.writeByte(RESOLUTIONS.indexOf(timestamp.resolution()));
            out.writeBoolean(timestamp.zone() != null);
            if (timestamp.zone() != null) {
                Varints.writeString(out, timestamp.zone());
            }
        } else if (type instanceof FixedBinaryType binary) {
            out.writeByte(FIXED_BINARY);
            Varints.write(out, binary.width());
        } else if (type instanceof ListType list) {
            out.writeByte(LIST);
            writeType(out, list.element());
        } else if (type instanceof MapType map) {
            out.writeByte(MAP);
            writeType(out, map.key());
            writeType(out, map.value());
        } else if (type instanceof TensorType tensor) {
            out.writeByte(TENSOR);
            writeType(out, tensor.element());
            Varints.write(out, tensor.shape().size());
            for (int dimension : tensor.shape()) {
                Varints.write(out, dimension + 1L);
            }
        } else {
            out.writeByte(STRUCT);
            writeFields(out, ((StructType) type).fields());
        }
    }

    private static ColumnType readType(DataInput in) throws IOException {
        int tag = in.readUnsignedByte();
        if (tag < SCALARS.size()) {
            return SCALARS.get(tag);
        }
        return switch (tag) {
            case DECIMAL -> new DecimalType(in.readByte(), in.readByte());
            case TIME -> new TimeType(RESOLUTIONS.get(in.readByte()));
            case TIMESTAMP ->
                new TimestampType(RESOLUTIONS.get(in.readByte()), in.readBoolean() ? Varints.readString(in) : null);
            case FIXED_BINARY -> new FixedBinaryType(Varints.readInt(in));
            case LIST -> new ListType(readType(in));
            case MAP -> new MapType(readType(in), readType(in));
            case STRUCT -> new StructType(readFields(in));
            case TENSOR -> {
                ColumnType element = readType(in);
                List<Integer> shape = new ArrayList<>();
                for (int left = Varints.readInt(in); left > 0; left--) {
                    shape.add((int) (Varints.readLong(in) - 1));
                }
                yield new TensorType(element, shape);
            }
            default ->
                throw new IOException("The stored column type " + tag + " is unknown. A newer Millrace wrote it.");
        };
    }
}
