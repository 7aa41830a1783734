package io.millrace.feed.internal.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object from a trainer, whose members are asked for by name and type. */
public record Request(Map<String, Object> members) {
    public boolean has(String name) {
        return members.containsKey(name);
    }

    public String text(String name) {
        return get(name, String.class);
    }

    public long number(String name) {
        return get(name, Number.class).longValue();
    }

    public int integer(String name) {
        if (get(name, Number.class) instanceof Integer value) {
            return value;
        }
        throw new IllegalArgumentException(
                name + " is " + members.get(name) + ", and must be a whole number below 2^31.");
    }

    /** False if it is absent. */
    public boolean flag(String name) {
        return has(name) && get(name, Boolean.class);
    }

    /** Empty if it is absent. */
    public Request object(String name) {
        return has(name) ? get(name, Request.class) : new Request(Map.of());
    }

    /** Empty if it is absent. */
    public <T> List<T> list(String name, Class<T> type) {
        List<?> items = has(name) ? get(name, List.class) : List.of();
        return items.stream().map(item -> as(name, item, type)).toList();
    }

    /** All members, which must be text. */
    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        members.keySet().forEach(name -> texts.put(name, text(name)));
        return texts;
    }

    public <T> T get(String name, Class<T> type) {
        return as(name, members.get(name), type);
    }

    /** Members may be credentials, so neither this nor an error shows a value. */
    @Override
    public String toString() {
        return "Request" + members.keySet();
    }

    private static <T> T as(String name, @Nullable Object value, Class<T> type) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("The request's '" + name + "' is missing or of the wrong type.");
        }
        return type.cast(value);
    }
}
