package io.millrace.splits.internal.state;

import io.millrace.serializers.internal.wire.Varints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Stores texts by name: their count, and then each name and text, in the order of the names. */
final class TextMaps {
    private TextMaps() {}

    static void write(DataOutput out, Map<String, String> texts) throws IOException {
        Varints.write(out, texts.size());
        for (Map.Entry<String, String> entry : new TreeMap<>(texts).entrySet()) {
            Varints.writeString(out, entry.getKey());
            Varints.writeString(out, entry.getValue());
        }
    }

    static Map<String, String> read(DataInput in) throws IOException {
        Map<String, String> texts = new HashMap<>();
        for (int left = Varints.readInt(in); left > 0; left--) {
            texts.put(Varints.readString(in), Varints.readString(in));
        }
        return Map.copyOf(texts);
    }
}
