package io.millrace.serializers.parquet;

import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.millrace.serializers.parquet.Model.Cell;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Models of nested fields, in every form that Parquet's LogicalTypes.md allows for lists, maps and structs. */
final class RandomFields {
    private final Random random;

    RandomFields(Random random) {
        this.random = random;
    }

    /** From one to {@code most} fields, nested up to {@code depth} levels. */
    List<Model> fields(int most, int depth) {
        return IntStream.rangeClosed(0, random.nextInt(most))
                .mapToObj(i -> field("f" + i, depth))
                .toList();
    }

    private Model field(String name, int depth) {
        return depth > 0 && random.nextInt(8) == 0
                ? repeat(
                        random.nextBoolean()
                                ? RandomLeaves.next(random, name, REPEATED)
                                : struct(name, REPEATED, fields(2, depth - 1)))
                : single(name, depth);
    }

    private Model single(String name, int depth) {
        if (random.nextInt(3) == 0) {
            return value(name, REQUIRED, depth);
        }
        Model model = value(name, OPTIONAL, depth);
        double nulls = new double[] {0, 0.02, 0.2, 0.2, 0.5, 0.95, 1}[random.nextInt(7)];
        return new Model(
                model.stored(),
                model.type(),
                r -> r.nextDouble() < nulls
                        ? new Cell(null, List.of())
                        : model.cells().apply(r));
    }

    private Model value(String name, Repetition repetition, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(9)) {
            case 0, 1, 2 -> RandomLeaves.next(random, name, repetition);
            case 3, 4 -> struct(name, repetition, fields(3, depth - 1));
            case 5, 6 -> list(name, repetition, wrapper("list", REPEATED, null, single("element", depth - 1)));
            case 7 -> list(name, repetition, legacyElement(name, depth - 1));
            default -> map(name, repetition, depth - 1);
        };
    }

    /** The forms in which the repeated field is itself the element. */
    private Model legacyElement(String listName, int depth) {
        return switch (random.nextInt(5)) {
            case 0 -> RandomLeaves.next(random, "element", REPEATED);
            case 1 -> struct("element", REPEATED, List.of(field("x", depth), field("y", depth)));
            case 2 -> struct("array", REPEATED, List.of(single("x", depth)));
            case 3 -> struct(listName + "_tuple", REPEATED, List.of(single("x", depth)));
            default -> list("array", REPEATED, RandomLeaves.next(random, "array", REPEATED));
        };
    }

    private Model list(String name, Repetition repetition, Model element) {
        return wrapper(name, repetition, LogicalTypeAnnotation.listType(), repeat(element));
    }

    private Model map(String name, Repetition repetition, int depth) {
        Model key = RandomLeaves.next(random, "key", REQUIRED);
        Model value = single("value", depth);
        Model pairs = repeat(group(
                "key_value",
                REPEATED,
                null,
                StructType.of(),
                List.of(key, value),
                cells -> new AbstractMap.SimpleImmutableEntry<>(
                        cells.get(0).expected(), cells.get(1).expected())));
        LogicalTypeAnnotation annotation = random.nextInt(4) == 0
                ? LogicalTypeAnnotation.MapKeyValueTypeAnnotation.getInstance()
                : LogicalTypeAnnotation.mapType();
        return wrapper(
                name,
                repetition,
                annotation,
                new Model(pairs.stored(), new MapType(key.type(), value.type()), pairs.cells()));
    }

    private Model repeat(Model element) {
        int longest = new int[] {1, 3, 3, 12}[random.nextInt(4)];
        boolean equal = random.nextInt(5) == 0;
        return new Model(element.stored(), new ListType(element.type()), r -> {
            List<Object> expected = new ArrayList<>();
            List<Consumer<RecordConsumer>> occurrences = new ArrayList<>();
            for (int left = equal ? longest : r.nextInt(longest + 1); left > 0; left--) {
                Cell cell = element.cells().apply(r);
                expected.add(cell.expected());
                occurrences.addAll(cell.occurrences());
            }
            return new Cell(expected, occurrences);
        });
    }

    /** A group that means what its only field does. */
    private static Model wrapper(String name, Repetition repetition, LogicalTypeAnnotation annotation, Model inner) {
        return group(
                name,
                repetition,
                annotation,
                inner.type(),
                List.of(inner),
                cells -> cells.get(0).expected());
    }

    private static Model struct(String name, Repetition repetition, List<Model> fields) {
        StructType type = new StructType(fields.stream()
                .map(field -> new TensorField(field.stored().getName(), field.type()))
                .toList());
        return group(name, repetition, null, type, fields, cells -> {
            Map<String, Object> expected = new LinkedHashMap<>();
            cells.forEach(
                    cell -> expected.put(type.fields().get(expected.size()).name(), cell.expected()));
            return expected;
        });
    }

    private static Model group(
            String name,
            Repetition repetition,
            LogicalTypeAnnotation annotation,
            ColumnType type,
            List<Model> fields,
            Function<List<Cell>, Object> meaning) {
        Type stored = Types.buildGroup(repetition)
                .as(annotation)
                .addFields(fields.stream().map(Model::stored).toArray(Type[]::new))
                .named(name);
        return new Model(stored, type, r -> {
            List<Cell> cells =
                    fields.stream().map(field -> field.cells().apply(r)).toList();
            return Cell.of(meaning.apply(cells), out -> {
                out.startGroup();
                Model.writeFields(out, fields, cells);
                out.endGroup();
            });
        });
    }
}
