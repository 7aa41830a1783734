package io.millrace.tensors.internal.windows;

import io.millrace.tensors.SequenceWindows;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a {@link SequenceWindows} holds, which the public API does not show. {@code offsets} is sorted by its keys. */
public record WindowSpec(
        int length,
        String time,
        @Nullable Gap maxGap,
        boolean overlap,
        @Nullable String entity,
        Map<String, Offsets> offsets)
        implements Serializable {
    private static final MethodHandle WRAP;
    private static final VarHandle SPEC;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(SequenceWindows.class, MethodHandles.lookup());
            WRAP = lookup.findConstructor(SequenceWindows.class, MethodType.methodType(void.class, WindowSpec.class));
            SPEC = lookup.findVarHandle(SequenceWindows.class, "spec", WindowSpec.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("SequenceWindows does not match this class", e);
        }
    }

    public WindowSpec {
        if (length < 1) {
            throw new IllegalArgumentException(WindowSettings.LENGTH + " is " + length + ", and must be at least 1.");
        }
        requireName(WindowSettings.TIME, time);
        requireName(WindowSettings.ENTITY, entity);
        offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
        offsets.forEach((column, chosen) -> chosen.requireWithin(column, length));
    }

    public static WindowSpec of(SequenceWindows windows) {
        return (WindowSpec) SPEC.get(windows);
    }

    SequenceWindows toWindows() {
        try {
            return (SequenceWindows) WRAP.invokeExact(this);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public WindowSpec withMaxGap(Gap gap) {
        return new WindowSpec(length, time, gap, overlap, entity, offsets);
    }

    public WindowSpec noOverlap() {
        return new WindowSpec(length, time, maxGap, false, entity, offsets);
    }

    public WindowSpec withEntity(String column) {
        return new WindowSpec(length, time, maxGap, overlap, column, offsets);
    }

    public WindowSpec withOffsets(String column, Offsets chosen) {
        Map<String, Offsets> more = new TreeMap<>(offsets);
        more.put(column, chosen);
        return new WindowSpec(length, time, maxGap, overlap, entity, more);
    }

    @Override
    public String toString() {
        return WindowSettings.canonical(toWindows()).entrySet().stream()
                .filter(setting -> !setting.getValue().isEmpty())
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(Collectors.joining(", "));
    }

    private static void requireName(String setting, @Nullable String column) {
        if (column != null && column.isEmpty()) {
            throw new IllegalArgumentException(setting + " is empty, and must be the name of a column.");
        }
    }
}
