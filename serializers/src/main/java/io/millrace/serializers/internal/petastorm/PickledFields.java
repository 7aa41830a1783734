package io.millrace.serializers.internal.petastorm;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.npy.Dtype;
import io.millrace.serializers.internal.pickle.Pickled;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads Petastorm's namedtuple (name, numpy_dtype, shape, codec, nullable). */
final class PickledFields {
    /** Petastorm, and the names that it had before it was published. */
    private static final Set<String> CODEC_MODULES = Set.of(
            "petastorm.codecs", "av.ml.dataset_toolkit.codecs", "av.experimental.deepdrive.dataset_toolkit.codecs");

    private static final int LONGEST_CLASS_NAME = 100;

    private PickledFields() {}

    static UnischemaField read(Pickled field) {
        List<Pickled> parts = PythonObjects.sequence(field);
        String name = parts == null || parts.size() < 4 ? null : NumpyObjects.text(parts.get(0));
        if (parts == null || name == null) {
            throw BadDataException.damaged("the Unischema holds something other than a field with a name of at most "
                    + PythonObjects.LONGEST_TEXT + " characters");
        }
        Pickled codec = parts.get(3);
        UnischemaField.Codec kind = kindOf(codec);
        Dtype dtype = NumpyObjects.dtype(parts.get(1));
        List<Integer> shape = isSingleValue(kind, codec, parts.get(2)) ? List.of() : shape(parts.get(2));
        ColumnType type = dtype == null || shape == null ? null : type(dtype, shape, kind);
        return new UnischemaField(name, type, kind, codecName(codec, kind), dtypeName(parts.get(1)));
    }

    private static UnischemaField.Codec kindOf(Pickled codec) {
        Pickled.Global type = PythonObjects.classOf(codec);
        if (type == null || !CODEC_MODULES.contains(type.module())) {
            return codec == Pickled.Constant.NONE ? UnischemaField.Codec.NONE : UnischemaField.Codec.UNKNOWN;
        }
        return switch (type.name()) {
            case "ScalarCodec" -> UnischemaField.Codec.SCALAR;
            case "NdarrayCodec" -> UnischemaField.Codec.NDARRAY;
            case "CompressedNdarrayCodec" -> UnischemaField.Codec.COMPRESSED_NDARRAY;
            case "CompressedImageCodec" -> UnischemaField.Codec.IMAGE;
            default -> UnischemaField.Codec.UNKNOWN;
        };
    }

    /** Early versions of ScalarCodec let any shape be declared, and gave an array only for Spark's ArrayType. */
    private static boolean isSingleValue(UnischemaField.Codec kind, Pickled codec, Pickled shape) {
        if (kind == UnischemaField.Codec.SCALAR) {
            Pickled.Global stored = PythonObjects.classOf(PythonObjects.attribute(codec, "_spark_type", 8));
            return stored == null || !stored.name().equals("ArrayType");
        }
        return kind == UnischemaField.Codec.NONE && shape == Pickled.Constant.NONE;
    }

    private static @Nullable List<Integer> shape(Pickled value) {
        List<Pickled> dimensions = PythonObjects.sequence(value);
        if (dimensions == null || dimensions.size() > Dtype.HIGHEST_RANK) {
            return null;
        }
        List<Integer> shape = new ArrayList<>();
        for (Pickled dimension : dimensions) {
            Long length = dimension == Pickled.Constant.NONE ? Long.valueOf(0) : NumpyObjects.integer(dimension);
            if (length == null || length < -1 || length > Integer.MAX_VALUE) {
                return null;
            }
            // Petastorm's writer checks a dimension only if it is true to Python, so 0 leaves it open, as None does.
            shape.add(length <= 0 ? TensorType.OPEN : length.intValue());
        }
        return shape;
    }

    private static @Nullable ColumnType type(Dtype dtype, List<Integer> shape, UnischemaField.Codec codec) {
        boolean npy = codec == UnischemaField.Codec.NDARRAY || codec == UnischemaField.Codec.COMPRESSED_NDARRAY;
        // Outside a .npy cell, it is Parquet that knows a time's unit, and nothing holds a complex number.
        return !npy && (dtype.isTime() || dtype.kind() == 'c') ? null : dtype.type(shape);
    }

    private static String codecName(Pickled codec, UnischemaField.Codec kind) {
        Pickled.Global type = codec instanceof Pickled.Global global ? global : PythonObjects.classOf(codec);
        if (type == null) {
            return kind == UnischemaField.Codec.NONE ? "None" : "unknown";
        }
        return kind == UnischemaField.Codec.UNKNOWN ? shown(type.module()) + "." + shown(type.name()) : type.name();
    }

    private static String dtypeName(Pickled dtype) {
        if (dtype instanceof Pickled.Global global) {
            return shown(global.name());
        }
        String descr = NumpyObjects.descr(dtype);
        if (descr == null) {
            return dtype == Pickled.Constant.NONE ? "None" : "unknown";
        }
        Dtype known = Dtype.parse(descr);
        return known == null ? shown(descr) : known.toString();
    }

    private static String shown(String name) {
        return name.length() > LONGEST_CLASS_NAME ? name.substring(0, LONGEST_CLASS_NAME) + "..." : name;
    }
}
