package io.millrace.splits.internal.columns;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.convert.Widening;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of several files, matched by name and widened. A conflict matters only once its column is asked for. */
final class MergedColumns {
    /** A column so far, and the file that last changed its type. */
    private record Merged(
            ColumnType type,
            String file,
            boolean zoneOpen,
            @Nullable String conflict) {}

    private record Unit(String name, String file) {}

    private final Map<String, Unit> units = new HashMap<>();
    private final Map<String, Merged> merged = new HashMap<>();
    private final Set<String> columnNames = new LinkedHashSet<>();
    private final Set<String> fieldNames = new LinkedHashSet<>();

    void add(String file, FileTypes types) {
        types.columns().forEach(column -> columnNames.add(column.name()));
        types.fields().forEach(field -> fieldNames.add(field.name()));
        Set<String> done = new HashSet<>();
        Stream.concat(types.columns().stream(), types.fields().stream())
                .filter(field -> done.add(field.name()))
                .forEach(field -> merged.merge(
                        field.name(),
                        new Merged(field.type(), file, types.zoneOpen().contains(field.name()), null),
                        (old, next) -> merge(field.name(), old, next)));
        types.durationUnits().forEach((path, unit) -> checkUnit(path, new Unit(unit, file)));
    }

    /** Durations are read as their integers, so two units cannot share a column. */
    private void checkUnit(String path, Unit unit) {
        Unit first = units.computeIfAbsent(path, key -> unit);
        if (!first.name().equals(unit.name())) {
            String conflict = unit.file() + ": column '" + path + "' counts " + unit.name() + " here, but "
                    + first.name() + " in " + first.file() + ". Leave out the column or one of the files.";
            merged.replaceAll((name, column) -> (path + ".").startsWith(name + ".")
                    ? new Merged(column.type(), column.file(), false, conflict)
                    : column);
        }
    }

    /** Adds a partition key, unless the files have a column of its name. */
    void addKey(String name, ColumnType type) {
        Merged stored = merged.get(name);
        if (stored == null || stored.type() == ScalarType.NULL) {
            merged.put(name, new Merged(type, "", false, null));
            columnNames.add(name);
        }
    }

    private static Merged merge(String name, Merged old, Merged next) {
        if (old.conflict() != null || next.type() == ScalarType.NULL) {
            return old;
        } else if (old.type() == ScalarType.NULL) {
            return next;
        }
        ColumnType common = Widening.common(old.type(), next.type(), old.zoneOpen() || next.zoneOpen());
        if (common == null) {
            return new Merged(
                    old.type(),
                    old.file(),
                    false,
                    next.file() + ": column '" + name + "' is " + next.type() + " here, but " + old.type() + " in "
                            + old.file()
                            + ", and no type holds both without loss. Leave out the column or one of the files.");
        }
        return new Merged(
                common, common.equals(old.type()) ? old.file() : next.file(), old.zoneOpen() && next.zoneOpen(), null);
    }

    List<String> columnNames() {
        return List.copyOf(columnNames);
    }

    List<String> fieldNames() {
        return List.copyOf(fieldNames);
    }

    boolean contains(String name) {
        return merged.containsKey(name);
    }

    boolean conflicts(String name) {
        return requireNonNull(merged.get(name)).conflict() != null;
    }

    /** Refuses a column on which the files conflict. */
    ColumnType typeOf(String name) {
        Merged column = requireNonNull(merged.get(name));
        if (column.conflict() != null) {
            throw new DatasetException(column.conflict());
        }
        return column.type();
    }
}
