package io.millrace.arrow.internal;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** Makes sure that a root is what it is taken for, before its buffers are touched. */
public final class FieldChecks {
    private FieldChecks() {}

    /** Refuses a root that was not made for the batch's schema. */
    public static void requireEqual(List<Field> batch, List<Field> root) {
        String advice = ". Make the root from ArrowBridge.toArrow(batch.schema()).";
        if (batch.size() != root.size()) {
            throw new IllegalArgumentException(
                    "The batch has " + batch.size() + " columns and the root has " + root.size() + advice);
        }
        for (int i = 0; i < batch.size(); i++) {
            if (!batch.get(i).equals(root.get(i))) {
                throw new IllegalArgumentException("Column '" + batch.get(i).getName() + "': the batch needs "
                        + describe(batch.get(i)) + " and the root has " + describe(root.get(i)) + advice);
            }
        }
    }

    /** Refuses a vector that has left its root's schema behind, as one does when Arrow's writers add children to it. */
    public static void requireDescribes(Field declared, Field actual) {
        if (!declared.getType().equals(actual.getType())
                || declared.getChildren().size() != actual.getChildren().size()) {
            throw new IllegalArgumentException("the root's schema says " + declared + " and its vector is " + actual
                    + "; call syncSchema() on the root");
        }
        for (int i = 0; i < declared.getChildren().size(); i++) {
            requireDescribes(declared.getChildren().get(i), actual.getChildren().get(i));
        }
    }

    private static String describe(Field field) {
        return field.getMetadata().isEmpty() ? field.toString() : field + " " + field.getMetadata();
    }
}
