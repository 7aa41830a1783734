package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Tensors;
import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Operator;
import io.millrace.tensors.internal.sql.SqlText;
import io.millrace.tensors.internal.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an expression into nodes. Each part is asked for the truths that would keep a row: TRUE at the root, FALSE
 * under a NOT, and UNKNOWN as well under IS NOT TRUE. Passing that question down leaves only the leaves with three
 * outcomes.
 */
final class Binder {
    private final TensorSchema schema;
    private final boolean partly;
    private final Scratch scratch;

    Binder(TensorSchema schema, boolean partly, Scratch scratch) {
        this.schema = schema;
        this.partly = partly;
        this.scratch = scratch;
    }

    Node bind(Expression expression) {
        return bind(expression, true, false, 1);
    }

    /** A node that passes where the expression is {@code value}, and if {@code orUnknown} where it is unknown. */
    private Node bind(Expression expression, boolean value, boolean orUnknown, int depth) {
        if (expression instanceof Expression.Constant constant) {
            return new Node.Settled(constant.value() == value ? Verdict.ALL : Verdict.NONE, scratch);
        } else if (expression instanceof Expression.Not not) {
            return bind(not.term(), !value, orUnknown, depth);
        } else if (expression instanceof Expression.IsTrue test) {
            return bind(test.term(), value, !value, depth);
        } else if (expression instanceof Expression.Junction junction) {
            List<Node> terms = new ArrayList<>();
            for (Expression term : RangeTree.group(junction.all(), Equalities.merge(junction), this::valueSets)) {
                terms.add(bind(term, value, orUnknown, depth + 1));
            }
            return terms.size() == 1
                    ? terms.get(0)
                    : new Node.Junction(junction.all() == value, terms, scratch.rows(depth), scratch);
        }
        List<String> columns = expression.columns();
        if (partly && !columns.stream().allMatch(schema::contains)) {
            return new Node.Settled(Verdict.SOME, scratch);
        }
        Node.Leaf.Place first = place(columns.get(0), "");
        Node.Leaf.Place second = place(columns.get(columns.size() - 1), " If it is text, put it in single quotes.");
        boolean negated = expression instanceof Expression.IsNan
                || (expression instanceof Expression.Compare test && test.operator() == Operator.NOT_EQUAL);
        int wanted = Truth.of(value != negated) | (orUnknown ? Truth.UNKNOWN : 0);
        return new Node.Leaf(probe(expression), wanted, first, second, scratch);
    }

    private @Nullable ValueSets valueSets(String column) {
        ColumnType type = schema.contains(column) ? schema.type(column) : ScalarType.NULL;
        return type == ScalarType.NULL ? null : new ValueSets(column, type, type, scratch);
    }

    private Node.Leaf.Place place(String column, String advice) {
        if (!schema.contains(column)) {
            String shown = SqlText.shorten(column);
            throw new IllegalArgumentException("The filter names the column '" + shown + "', which does not exist. "
                    + Spelling.suggest(shown, schema.names()) + advice);
        }
        return new Node.Leaf.Place(column, schema.indexOf(column));
    }

    /** For {@code <>} and IS_NAN this gives the opposite test, because NaN is in no set of values. */
    private Probe probe(Expression expression) {
        if (expression instanceof Expression.CompareColumns test) {
            return compareColumns(test);
        }
        String column = ((Expression.OfColumn) expression).column();
        ColumnType type = schema.type(column);
        if (expression instanceof Expression.IsNull) {
            return new Probe.ByNullness(type, Truth.TRUE, type == ScalarType.NULL ? Truth.TRUE : Truth.FALSE);
        } else if (expression instanceof Expression.HashSplit split) {
            if (!PythonText.supports(type)) {
                throw misfit(column, "HASH_SPLIT takes a number, string, binary, boolean or date");
            }
            return new HashProbe(type, split.low(), split.high());
        } else if (type == ScalarType.NULL) {
            return new Probe.ByNullness(type, Truth.UNKNOWN, Truth.UNKNOWN);
        } else if (expression instanceof Expression.Contains test) {
            return contains(column, test.value());
        }
        ValueSets sets = new ValueSets(column, type, type, scratch);
        if (expression instanceof Expression.In in) {
            return new Probe.Member(type, sets.anyOf(in.values()));
        } else if (expression instanceof Expression.Compare test) {
            return new Probe.Member(type, sets.compared(test.operator(), test.value()));
        } else if (Family.of(type) != Family.NUMBER) {
            throw misfit(column, "IS_NAN takes a number");
        }
        return new Probe.Member(type, sets.compared(Operator.AT_MOST, Double.POSITIVE_INFINITY));
    }

    private Probe contains(String column, @Nullable Object value) {
        ColumnType type = schema.type(column);
        ColumnType element = Tensors.innermost(type);
        if (element.equals(type) || element instanceof MapType || element instanceof StructType) {
            throw misfit(column, "ARRAY_CONTAINS takes a list or a tensor of single values");
        } else if (value != null && element == ScalarType.NULL) {
            return new Probe.ByNullness(type, Truth.UNKNOWN, Truth.FALSE);
        }
        ValueSets sets = new ValueSets(column, type, element, scratch);
        return new ContainsProbe(value == null ? null : sets.compared(Operator.EQUAL, value), scratch);
    }

    private Probe compareColumns(Expression.CompareColumns test) {
        ColumnType left = schema.type(test.left());
        ColumnType right = schema.type(test.right());
        if (left == ScalarType.NULL || right == ScalarType.NULL) {
            return new Probe.ByNullness(left, Truth.UNKNOWN, Truth.UNKNOWN);
        } else if (Family.of(left) != Family.of(right) || Family.of(left) == Family.NONE) {
            throw new IllegalArgumentException("The filter cannot compare the column '" + test.left() + "', which is "
                    + left + ", with the column '" + test.right() + "', which is " + right + ".");
        }
        return new PairProbe(left, test.operator(), right, scratch);
    }

    private IllegalArgumentException misfit(String column, String rule) {
        return new IllegalArgumentException(rule + ", but the column '" + column + "' is " + schema.type(column) + ".");
    }
}
