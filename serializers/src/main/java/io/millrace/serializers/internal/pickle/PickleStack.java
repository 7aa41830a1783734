package io.millrace.serializers.internal.pickle;

import java.util.ArrayList;
import java.util.List;

/** The stack of the pickle machine. A mark hides what lies below it until it is taken away. */
final class PickleStack {
    private final PickleInput input;
    private final List<Pickled> values = new ArrayList<>();
    private final List<Integer> marks = new ArrayList<>();

    PickleStack(PickleInput input) {
        this.input = input;
    }

    void push(Pickled value) {
        values.add(value);
    }

    void mark() {
        marks.add(values.size());
    }

    Pickled top() {
        require(1);
        return values.get(values.size() - 1);
    }

    Pickled pop() {
        require(1);
        return values.remove(values.size() - 1);
    }

    /** The topmost values, the lowest first. */
    List<Pickled> pop(int count) {
        require(count);
        List<Pickled> range = values.subList(values.size() - count, values.size());
        List<Pickled> taken = new ArrayList<>(range);
        range.clear();
        return taken;
    }

    /** The values above the last mark, which goes too. */
    List<Pickled> popToMark() {
        if (marks.isEmpty()) {
            throw input.damaged("closes a group that was not opened");
        }
        List<Pickled> taken = pop(visible());
        marks.remove(marks.size() - 1);
        return taken;
    }

    /** Drops a value, or a mark if that is on top, as protocol 0 does to unwind a tuple that holds itself. */
    void discard() {
        if (visible() == 0) {
            popToMark();
        } else {
            pop();
        }
    }

    private int visible() {
        return values.size() - (marks.isEmpty() ? 0 : marks.get(marks.size() - 1));
    }

    private void require(int count) {
        if (visible() < count) {
            throw input.damaged("uses a value that it has not given");
        }
    }
}
