package io.millrace.serializers.internal.petastorm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.npy.Dtype;
import io.millrace.serializers.internal.pickle.Pickled;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** NumPy's types and scalars, as they are pickled. */
final class NumpyObjects {
    private NumpyObjects() {}

    /** A scalar class of NumPy 1 or 2, a builtin class, or a dtype; null for any other thing. */
    static @Nullable Dtype dtype(Pickled value) {
        String descr = descr(value);
        return descr == null ? null : Dtype.parse(descr);
    }

    /** The type as .npy headers spell it. */
    static @Nullable String descr(Pickled value) {
        if (value instanceof Pickled.Global global) {
            return switch (global.module()) {
                case "numpy" -> numpyClass(global.name());
                case "builtins", "__builtin__" -> builtinClass(global.name());
                default -> null;
            };
        } else if (!(value instanceof Pickled.Call call) || !PythonObjects.calls(call, "dtype")) {
            return null;
        } else {
            // dtype('M8') has the state (4, '<', None, None, None, -1, -1, 0, (metadata, ('ms', 1, 1, 1))).
            String code = PythonObjects.text(PythonObjects.item(call.arguments(), 0));
            String order = PythonObjects.text(item(call.state(), 1));
            Pickled tick = item(item(call.state(), 8), 1);
            String unit = PythonObjects.text(item(tick, 0));
            boolean hasUnit = unit != null && !unit.equals("generic");
            return code == null ? null : (">".equals(order) ? ">" : "") + code + (hasUnit ? "[" + unit + "]" : "");
        }
    }

    /** A Python or NumPy integer. */
    static @Nullable Long integer(Pickled value) {
        if (value instanceof Pickled.Int number) {
            return number.value();
        }
        Dtype dtype = dtypeOfScalar(value);
        byte[] bytes = bytesOfScalar(value);
        if (dtype == null || bytes == null || !dtype.isInteger() || bytes.length != dtype.size()) {
            return null;
        }
        long number = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte next = bytes[dtype.bigEndian() ? i : bytes.length - 1 - i];
            number = i == 0 && dtype.kind() == 'i' ? next : number << 8 | (next & 0xFF);
        }
        return dtype.kind() == 'u' && number < 0 ? null : Long.valueOf(number);
    }

    /** A Python or NumPy string. */
    static @Nullable String text(Pickled value) {
        Dtype dtype = dtypeOfScalar(value);
        byte[] bytes = bytesOfScalar(value);
        if (dtype == null || bytes == null || !dtype.isString()) {
            return PythonObjects.text(value);
        }
        return new String(
                bytes, dtype.kind() == 'S' ? UTF_8 : Charset.forName(dtype.bigEndian() ? "UTF-32BE" : "UTF-32LE"));
    }

    private static @Nullable Dtype dtypeOfScalar(Pickled value) {
        return value instanceof Pickled.Call call && PythonObjects.calls(call, "scalar")
                ? dtype(PythonObjects.item(call.arguments(), 0))
                : null;
    }

    private static byte @Nullable [] bytesOfScalar(Pickled value) {
        return value instanceof Pickled.Call call ? PythonObjects.bytes(PythonObjects.item(call.arguments(), 1)) : null;
    }

    private static Pickled item(Pickled tuple, int index) {
        List<Pickled> items = PythonObjects.plainSequence(tuple);
        return items == null ? Pickled.Constant.NONE : PythonObjects.item(items, index);
    }

    /** A class is pickled under its own name, whichever alias the schema used. */
    private static @Nullable String numpyClass(String name) {
        return switch (name) {
            case "bool", "bool_" -> "b1";
            case "int8" -> "i1";
            case "int16" -> "i2";
            case "int32", "intc" -> "i4";
            case "int64", "longlong" -> "i8";
            case "uint8" -> "u1";
            case "uint16" -> "u2";
            case "uint32", "uintc" -> "u4";
            case "uint64", "ulonglong" -> "u8";
            case "float16" -> "f2";
            case "float32" -> "f4";
            case "float64" -> "f8";
            case "complex64" -> "c8";
            case "complex128" -> "c16";
            case "string_", "bytes_" -> "S0";
            case "unicode_", "str_" -> "U0";
            case "datetime64" -> "M8";
            case "timedelta64" -> "m8";
            default -> null;
        };
    }

    /** Petastorm runs on Python 3, where the str of Python 2 is unpickled as text. */
    private static @Nullable String builtinClass(String name) {
        return switch (name) {
            case "bool" -> "b1";
            case "int", "long" -> "i8";
            case "float" -> "f8";
            case "complex" -> "c16";
            case "bytes" -> "S0";
            case "str", "unicode" -> "U0";
            default -> null;
        };
    }
}
