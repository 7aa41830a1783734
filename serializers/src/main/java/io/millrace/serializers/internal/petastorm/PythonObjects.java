package io.millrace.serializers.internal.petastorm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.pickle.Pickled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees through the ways in which Python's versions and protocols pickle the same object. A pickle can use one value a
 * million times, so no look costs more than its caller allows, however large the value.
 */
final class PythonObjects {
    /** The longest name or other text that is looked at. */
    static final int LONGEST_TEXT = 1024;

    private PythonObjects() {}

    /** The item, or None if there are fewer. */
    static Pickled item(List<Pickled> items, int index) {
        return index < items.size() ? items.get(index) : Pickled.Constant.NONE;
    }

    /** The class of an object, or the function that makes it. */
    static Pickled.@Nullable Global classOf(Pickled value) {
        if (!(value instanceof Pickled.Call call)) {
            return null;
        }
        Pickled type = calls(call, "_reconstructor") ? item(call.arguments(), 0) : call.callee();
        return type instanceof Pickled.Global global ? global : null;
    }

    /** Modules are not compared: copy_reg became copyreg, and numpy.core became numpy._core. */
    static boolean calls(Pickled.Call call, String function) {
        return call.callee() instanceof Pickled.Global global && global.name().equals(function);
    }

    /** An attribute from among an object's first ones, or None. */
    static Pickled attribute(Pickled object, String name, int among) {
        Pickled state = object instanceof Pickled.Call call ? call.state() : Pickled.Constant.NONE;
        // A class with slots has a pair of dicts.
        if (state instanceof Pickled.Container pair && !pair.isDict()) {
            state = item(pair.items(), 0);
        }
        if (state instanceof Pickled.Container dict && dict.isDict()) {
            for (int i = 0; i < Math.min(among, dict.items().size() / 2); i++) {
                Pickled key = dict.items().get(2 * i);
                if (key instanceof Pickled.Binary bytes
                        ? Arrays.equals(bytes.value(), name.getBytes(UTF_8))
                        : key instanceof Pickled.Text text && text.value().equals(name)) {
                    return dict.items().get(2 * i + 1);
                }
            }
        }
        return Pickled.Constant.NONE;
    }

    /** The items of a tuple, list or namedtuple. */
    static @Nullable List<Pickled> sequence(Pickled value) {
        if (!(value instanceof Pickled.Call call)) {
            return plainSequence(value);
        } else if (calls(call, "_restore") || calls(call, "_reconstructor")) {
            // Older PySpark takes over namedtuples, as (name, field names, values); else (class, tuple, values).
            return plainSequence(item(call.arguments(), 2));
        } else if (call.arguments().isEmpty()) {
            // Any ordinary object is made this way, and it is not the empty tuple.
            return null;
        }
        return call.arguments().size() == 1 ? plainSequence(call.arguments().get(0)) : call.arguments();
    }

    static @Nullable List<Pickled> plainSequence(Pickled value) {
        return value instanceof Pickled.Container container && !container.isDict() ? container.items() : null;
    }

    /** The values of a dict or OrderedDict. */
    static @Nullable List<Pickled> dictValues(Pickled value) {
        List<Pickled> values = new ArrayList<>();
        List<Pickled> entries;
        if (value instanceof Pickled.Container dict && dict.isDict()) {
            entries = dict.items();
        } else if (value instanceof Pickled.Call call && calls(call, "OrderedDict")) {
            entries = call.entries();
            // Python 2 hands the constructor a list of pairs.
            List<Pickled> pairs = call.arguments().isEmpty() ? List.of() : plainSequence(item(call.arguments(), 0));
            if (pairs == null) {
                return null;
            }
            for (Pickled each : pairs) {
                List<Pickled> pair = plainSequence(each);
                values.add(pair == null ? Pickled.Constant.NONE : item(pair, 1));
            }
        } else {
            return null;
        }
        for (int i = 1; i < entries.size(); i += 2) {
            values.add(entries.get(i));
        }
        return values;
    }

    /** A short str of either Python, or short bytes as UTF-8. */
    static @Nullable String text(Pickled value) {
        if (value instanceof Pickled.Text text) {
            return text.value().length() > LONGEST_TEXT ? null : text.value();
        }
        byte[] bytes = bytes(value);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    /** Short bytes. Below protocol 3, Python 3 writes them as a call to encode a text as Latin-1. */
    static byte @Nullable [] bytes(Pickled value) {
        if (value instanceof Pickled.Call call
                && calls(call, "encode")
                && item(call.arguments(), 0) instanceof Pickled.Text text
                && text.value().length() <= LONGEST_TEXT) {
            return text.value().getBytes(ISO_8859_1);
        }
        return value instanceof Pickled.Binary bytes && bytes.value().length <= LONGEST_TEXT ? bytes.value() : null;
    }
}
