package io.millrace.splits.internal.plan;

import io.millrace.serializers.internal.io.InputFile;
import io.millrace.tensors.TensorSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to read, in which order. The enumerator's state holds it, and is restored only for the same.
 *
 * @param locations qualified files, folders and globs
 * @param schema the columns of every batch
 * @param allColumns whether the user asked for all columns, so that a file with others must not lose them in silence
 * @param epochs the passes over the data, or {@link #ENDLESS}
 * @param seed what orders each epoch's row groups; null for the files' own order
 */
public record ReadSpec(
        List<String> locations,
        TensorSchema schema,
        boolean allColumns,
        int epochs,
        @Nullable Long seed) implements Serializable {
    public static final int ENDLESS = -1;

    /** What differs from an earlier run, in words. */
    public List<String> changesSince(ReadSpec old) {
        List<String> changes = new ArrayList<>();
        if (!Set.copyOf(locations).equals(Set.copyOf(old.locations))) {
            changes.add("the paths were " + old.names() + " and are " + names());
        }
        if (!schema.equals(old.schema)) {
            changes.add("the columns were " + old.schema + " and are " + schema);
        }
        if (epochs != old.epochs) {
            changes.add("epochs was " + old.epochs + " and is " + epochs);
        }
        if (!Objects.equals(seed, old.seed)) {
            changes.add("the seed of the row groups was " + Objects.toString(old.seed, "not set") + " and is "
                    + Objects.toString(seed, "not set"));
        }
        return changes;
    }

    private List<String> names() {
        return locations.stream()
                .map(location -> InputFile.nameOf(new org.apache.flink.core.fs.Path(location)))
                .toList();
    }
}
