package io.millrace.serializers.internal.pickle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Parses Python's pickle protocols 0 to 5. Where Python would import or call something, this only notes the name and
 * the arguments.
 *
 * <p>Nothing recurses, and a value that is used again is shared, never copied, hashed or compared. Time and memory are
 * therefore linear in the pickle's length, whatever its depth or cycles. The instructions have pickletools' names.
 */
public final class PickleParser {
    private static final int HIGHEST_PROTOCOL = 5;
    private static final int STOP = '.';
    /** The most that one instruction leaves on the heap, besides the text that it holds. */
    private static final int INSTRUCTION_BYTES = 128;

    private final PickleInput input;
    private final PickleStack stack;
    private final Map<Long, Pickled> memo = new HashMap<>();

    private PickleParser(byte[] pickle) {
        input = new PickleInput(pickle);
        stack = new PickleStack(input);
    }

    /** The pickle's value, or a {@link BadDataException}. */
    public static Pickled parse(byte[] pickle, ReaderMemory memory) {
        PickleParser parser = new PickleParser(pickle);
        // A text may take two bytes a character, and is copied on its way there.
        for (long size = 5L * pickle.length; ; size += INSTRUCTION_BYTES) {
            memory.check(size, "the pickle");
            int code = (int) parser.input.number(1);
            if (code == STOP) {
                return parser.stack.pop();
            }
            parser.step(code);
        }
    }

    private void step(int code) {
        switch (code) {
            case 0x80 -> checkProtocol(input.number(1)); // PROTO
            case 0x95 -> input.number(8); // FRAME, a hint for buffering
            case '(' -> stack.mark(); // MARK
            case '0' -> stack.discard(); // POP
            case '1' -> stack.popToMark(); // POP_MARK
            case 'p' -> memo.put(input.lineIndex(), stack.top()); // PUT
            case 'q' -> memo.put(input.number(1), stack.top()); // BINPUT
            case 'r' -> memo.put(input.number(4), stack.top()); // LONG_BINPUT
            case 0x94 -> memo.put((long) memo.size(), stack.top()); // MEMOIZE
            case 'a' -> add(stack.pop(1), false); // APPEND
            case 'e', 0x90 -> add(stack.popToMark(), false); // APPENDS, ADDITEMS
            case 's' -> add(stack.pop(2), true); // SETITEM
            case 'u' -> add(pairs(), true); // SETITEMS
            case 'b' -> build(stack.pop()); // BUILD
            case 0x98 -> stack.top(); // READONLY_BUFFER
            default -> stack.push(value(code));
        }
    }

    private Pickled value(int code) {
        return switch (code) {
            case 'N' -> Pickled.Constant.NONE; // NONE
            case 0x88 -> Pickled.Constant.TRUE; // NEWTRUE
            case 0x89 -> Pickled.Constant.FALSE; // NEWFALSE
            case 'I', 'L' -> input.lineInteger(); // INT, LONG
            case 'J' -> new Pickled.Int((int) input.number(4)); // BININT
            case 'K' -> new Pickled.Int(input.number(1)); // BININT1
            case 'M' -> new Pickled.Int(input.number(2)); // BININT2
            case 0x8A -> input.countedInteger(1); // LONG1
            case 0x8B -> input.countedInteger(4); // LONG4
            case 'F' -> new Pickled.Real(input.lineReal()); // FLOAT
            case 'G' -> new Pickled.Real(Double.longBitsToDouble(Long.reverseBytes(input.number(8)))); // BINFLOAT
            case 'S' -> new Pickled.Binary(input.lineQuoted()); // STRING
            case 'U', 'C' -> new Pickled.Binary(input.counted(1)); // SHORT_BINSTRING, SHORT_BINBYTES
            case 'T', 'B' -> new Pickled.Binary(input.counted(4)); // BINSTRING, BINBYTES
            case 0x8E, 0x96 -> new Pickled.Binary(input.counted(8)); // BINBYTES8, BYTEARRAY8
            case 'V' -> new Pickled.Text(input.lineUnicode()); // UNICODE
            case 0x8C -> text(1); // SHORT_BINUNICODE
            case 'X' -> text(4); // BINUNICODE
            case 0x8D -> text(8); // BINUNICODE8
            case ')', ']', 0x8F -> new Pickled.Container(false, new ArrayList<>()); // EMPTY_TUPLE, _LIST, _SET
            case 0x85, 0x86, 0x87 -> new Pickled.Container(false, stack.pop(code - 0x84)); // TUPLE1 to TUPLE3
            case 't', 'l', 0x91 -> new Pickled.Container(false, stack.popToMark()); // TUPLE, LIST, FROZENSET
            case '}' -> new Pickled.Container(true, new ArrayList<>()); // EMPTY_DICT
            case 'd' -> new Pickled.Container(true, pairs()); // DICT
            case '2' -> stack.top(); // DUP
            case 'g' -> recall(input.lineIndex()); // GET
            case 'h' -> recall(input.number(1)); // BINGET
            case 'j' -> recall(input.number(4)); // LONG_BINGET
            case 'c' -> lineGlobal(); // GLOBAL
            case 0x93 -> global(stack.pop(2)); // STACK_GLOBAL
            case 'R', 0x81 -> call(stack.pop(2)); // REDUCE, NEWOBJ
            case 0x92 -> call(stack.pop(3)); // NEWOBJ_EX
            case 'i' -> new Pickled.Call(lineGlobal(), stack.popToMark()); // INST
            case 'o' -> instance(stack.popToMark()); // OBJ
            default -> outside(code);
        };
    }

    private Pickled outside(int code) {
        switch (code) {
            case 'P' -> input.line(); // PERSID
            case 'Q' -> stack.pop(); // BINPERSID
            case 0x82, 0x83, 0x84 -> input.number(1 << (code - 0x82)); // EXT1, EXT2, EXT4
            case 0x97 -> {} // NEXT_BUFFER
            default -> throw input.damaged("has the unknown instruction 0x" + Integer.toHexString(code));
        }
        return Pickled.Constant.OPAQUE;
    }

    private static void checkProtocol(long protocol) {
        if (protocol > HIGHEST_PROTOCOL) {
            throw new BadDataException("the pickle has protocol " + protocol + ", and Millrace reads 0 to "
                    + HIGHEST_PROTOCOL + ". The file is damaged, or newer than this reader.");
        }
    }

    private Pickled text(int width) {
        return new Pickled.Text(new String(input.counted(width), UTF_8));
    }

    private Pickled recall(long index) {
        Pickled value = memo.get(index);
        if (value == null) {
            throw input.damaged("refers to a value that it has not stored");
        }
        return value;
    }

    private List<Pickled> pairs() {
        List<Pickled> items = stack.popToMark();
        if (items.size() % 2 != 0) {
            throw input.damaged("has a key without a value");
        }
        return items;
    }

    private void add(List<Pickled> items, boolean pairs) {
        if (stack.top() instanceof Pickled.Container container && container.isDict() == pairs) {
            container.items().addAll(items);
        } else if (stack.top() instanceof Pickled.Call call) {
            (pairs ? call.entries() : call.appended()).addAll(items);
        } else if (stack.top() != Pickled.Constant.OPAQUE) {
            throw input.damaged("adds items to a value that cannot hold them");
        }
    }

    private void build(Pickled state) {
        if (stack.top() instanceof Pickled.Call call) {
            call.setState(state);
        } else if (!(stack.top() instanceof Pickled.Global) && stack.top() != Pickled.Constant.OPAQUE) {
            throw input.damaged("sets the state of a value that has none");
        }
    }

    private Pickled lineGlobal() {
        return new Pickled.Global(lineName(), lineName());
    }

    private String lineName() {
        return new String(input.line().getBytes(ISO_8859_1), UTF_8);
    }

    private Pickled global(List<Pickled> parts) {
        if (parts.get(0) instanceof Pickled.Text module && parts.get(1) instanceof Pickled.Text name) {
            return new Pickled.Global(module.value(), name.value());
        }
        throw input.damaged("names a class with something other than text");
    }

    private Pickled call(List<Pickled> parts) {
        if (parts.get(1) instanceof Pickled.Container arguments && !arguments.isDict()) {
            return new Pickled.Call(parts.get(0), arguments.items());
        }
        throw input.damaged("has a call whose arguments are not a tuple");
    }

    private Pickled instance(List<Pickled> parts) {
        if (parts.isEmpty()) {
            throw input.damaged("has an object without a class");
        }
        return new Pickled.Call(parts.get(0), parts.subList(1, parts.size()));
    }
}
