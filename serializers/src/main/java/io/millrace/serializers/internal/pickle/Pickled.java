package io.millrace.serializers.internal.pickle;

import java.util.ArrayList;
import java.util.List;

/**
 * What a pickle describes, as inert data. Values may be shared and may hold themselves, so those that hold others are
 * classes and not records: their {@code equals}, {@code hashCode} and {@code toString} do not look inside.
 */
public sealed interface Pickled {
    /** The values without content. */
    enum Constant implements Pickled {
        NONE,
        FALSE,
        TRUE,
        /** An integer beyond 64 bits, or a thing kept outside the pickle: a persistent id, extension or buffer. */
        OPAQUE
    }

    record Int(long value) implements Pickled {}

    record Real(double value) implements Pickled {}

    record Text(String value) implements Pickled {}

    /** Bytes, a bytearray, or the str of Python 2. */
    record Binary(byte[] value) implements Pickled {}

    /** The name of a class or function, which is never looked up. */
    record Global(String module, String name) implements Pickled {}

    /** A tuple, list or set; or a dict, as its keys and values in turn. */
    final class Container implements Pickled {
        private final boolean dict;
        private final List<Pickled> items;

        Container(boolean dict, List<Pickled> items) {
            this.dict = dict;
            this.items = items;
        }

        public boolean isDict() {
            return dict;
        }

        public List<Pickled> items() {
            return items;
        }
    }

    /** A call that Python would make, and what it would then do to the result. */
    final class Call implements Pickled {
        private final Pickled callee;
        private final List<Pickled> arguments;
        private final List<Pickled> appended = new ArrayList<>();
        private final List<Pickled> entries = new ArrayList<>();
        private Pickled state = Constant.NONE;

        Call(Pickled callee, List<Pickled> arguments) {
            this.callee = callee;
            this.arguments = arguments;
        }

        public Pickled callee() {
            return callee;
        }

        /** Those given by position. */
        public List<Pickled> arguments() {
            return arguments;
        }

        public List<Pickled> appended() {
            return appended;
        }

        /** The keys and values that are set in it, in turn. */
        public List<Pickled> entries() {
            return entries;
        }

        /** For most objects, the dict of their attributes. */
        public Pickled state() {
            return state;
        }

        void setState(Pickled state) {
            this.state = state;
        }
    }
}
