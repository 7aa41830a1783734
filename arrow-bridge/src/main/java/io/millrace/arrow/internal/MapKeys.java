package io.millrace.arrow.internal;

import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;

/** Arrow's rule for maps, which arrow-vector does not enforce. */
public final class MapKeys {
    private MapKeys() {}

    /** Refuses null keys, and with them null entries, since the fields of a null struct are null. */
    public static void require(ListData maps) {
        if (((StructData) maps.elements()).children().get(0).nullCount() > 0) {
            throw new IllegalArgumentException("a map has a null key, which Arrow does not allow");
        }
    }
}
