package io.millrace.tensors.internal.shapes;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shapes as users write them, and the types that they give. */
public final class Shapes {
    private Shapes() {}

    /** Reads {@code 2x3} or {@code ?x5}. */
    public static List<Integer> parse(String text) {
        List<Integer> shape = new ArrayList<>();
        for (String part : text.split("[xX]", -1)) {
            String dimension = part.strip();
            if (dimension.equals("?") || dimension.equals("-1")) {
                shape.add(TensorType.OPEN);
            } else if (dimension.matches("[0-9]{1,9}")) {
                shape.add(Integer.parseInt(dimension));
            } else {
                throw new IllegalArgumentException("'" + text + "' is not a shape. Write one like 400, 2x3 or ?x5.");
            }
        }
        return shape;
    }

    public static String format(List<Integer> shape) {
        return shape.stream()
                .map(d -> d == TensorType.OPEN ? "?" : d.toString())
                .collect(Collectors.joining("x"));
    }

    /** Whether some tensor has both shapes. */
    public static boolean agree(List<Integer> a, List<Integer> b) {
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> a.get(i).equals(b.get(i))
                                || a.get(i) == TensorType.OPEN
                                || b.get(i) == TensorType.OPEN);
    }

    /** The same nesting with another element, and with a flat list in place of any tensor. */
    public static ColumnType asLists(ColumnType type, ColumnType element) {
        return Tensors.shapeOf(type).isEmpty() ? element : new ListType(asLists(Tensors.elementOf(type), element));
    }

    /** The type of a stored column once the shape is declared for it. */
    public static ColumnType declare(ColumnType stored, List<Integer> shape) {
        if (stored instanceof TensorType tensor) {
            ColumnType declared = agree(tensor.shape(), shape)
                    ? Tensors.type(tensor.element(), shape)
                    : declare(new ListType(tensor.element()), shape);
            if (tensor.isFixed()
                    && declared instanceof TensorType other
                    && other.isFixed()
                    && Layouts.fixedSize(tensor) != Layouts.fixedSize(other)) {
                throw new IllegalArgumentException("it is " + stored + ", which has another number of values");
            }
            return declared;
        }
        int depth = 0;
        ColumnType element = stored;
        while (element instanceof ListType list) {
            element = list.element();
            depth++;
        }
        if (element instanceof TensorType tensor && !shape.equals(List.of(TensorType.OPEN))) {
            element = tensor.element();
            depth++;
        }
        if (depth == 0) {
            throw new IllegalArgumentException("only a list takes a shape, and it is " + stored);
        }
        if (depth > shape.size()) {
            throw new IllegalArgumentException("it is " + stored + ", which has more dimensions than " + format(shape));
        }
        // Each outer list is one dimension, and the innermost list holds the remaining ones.
        List<Integer> inner = shape.subList(depth - 1, shape.size());
        int open = Collections.frequency(inner, TensorType.OPEN);
        if (open > 1 || (open == 1 && inner.contains(0))) {
            throw new IllegalArgumentException(
                    "the length of a list cannot tell the open dimensions of " + format(inner));
        }
        return shape.equals(List.of(TensorType.OPEN)) ? stored : new TensorType(element, shape);
    }
}
