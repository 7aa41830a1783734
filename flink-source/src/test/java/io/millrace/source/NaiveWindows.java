package io.millrace.source;

import io.millrace.tensors.SequenceWindows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Sequence windows of {@link Event}s, found in the plainest way.
 *
 * @param maxGap null for any
 * @param offsets by column; none for {@code id}, by whose first value a window is known
 */
record NaiveWindows(int length, Integer maxGap, boolean overlap, boolean byUser, Map<String, List<Integer>> offsets) {
    SequenceWindows option() {
        SequenceWindows windows = SequenceWindows.of(length, "time");
        windows = maxGap == null ? windows : windows.maxGap(maxGap);
        windows = overlap ? windows : windows.noOverlap();
        windows = byUser ? windows.entity("user") : windows;
        for (Map.Entry<String, List<Integer>> entry : offsets.entrySet()) {
            windows = windows.offsets(
                    entry.getKey(), entry.getValue().stream().mapToInt(i -> i).toArray());
        }
        return windows;
    }

    /** The windows among the kept rows of one file. */
    List<Map<String, Object>> of(List<Event> rows) {
        List<Map<String, Object>> windows = new ArrayList<>();
        for (int first = 0; first + length <= rows.size(); ) {
            List<Event> members = rows.subList(first, first + length);
            boolean whole = IntStream.range(1, length).allMatch(i -> follows(members.get(i - 1), members.get(i)));
            if (whole) {
                windows.add(valuesOf(members.stream().map(Event::values).toList()));
            }
            first += whole && !overlap ? length : 1;
        }
        return windows;
    }

    private boolean follows(Event before, Event after) {
        return (!byUser || before.user() == after.user()) && (maxGap == null || after.time() - before.time() <= maxGap);
    }

    private Map<String, Object> valuesOf(List<Map<String, Object>> members) {
        Map<String, Object> window = new HashMap<>();
        for (String column : members.get(0).keySet()) {
            List<Object> values = offsets
                    .getOrDefault(column, IntStream.range(0, length).boxed().toList())
                    .stream()
                    .map(offset -> members.get(offset).get(column))
                    .toList();
            window.put(column, offsets.containsKey(column) && values.size() == 1 ? values.get(0) : values);
        }
        return window;
    }
}
