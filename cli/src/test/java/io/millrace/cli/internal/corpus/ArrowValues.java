package io.millrace.cli.internal.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.Text;

/** Spells Arrow's values as the corpus does. It uses nothing of Millrace's. */
final class ArrowValues {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** The expected rows went through Python's decimals, which keep this much. */
    private static final MathContext DIGITS = new MathContext(28, RoundingMode.HALF_EVEN);

    private ArrowValues() {}

    static ObjectNode row(List<FieldVector> fields, int row) throws IOException {
        ObjectNode object = JSON.objectNode();
        for (FieldVector field : fields) {
            assertThat(object.replace(field.getName(), value(field, row)))
                    .as("an earlier field named %s", field.getName())
                    .isNull();
        }
        return object;
    }

    private static JsonNode value(FieldVector vector, int row) throws IOException {
        if (vector.isNull(row)) {
            return JSON.nullNode();
        }
        JsonNode stored = stored(vector, row);
        Map<String, String> metadata = vector.getField().getMetadata();
        String extension = metadata.getOrDefault("ARROW:extension:name", "");
        if (!extension.endsWith("_shape_tensor")) {
            return stored;
        }
        JsonNode parameters = MAPPER.readTree(metadata.getOrDefault("ARROW:extension:metadata", ""));
        assertThat(parameters.has("permutation"))
                .as("a permutation in the output")
                .isFalse();
        return extension.equals("arrow.fixed_shape_tensor")
                ? tensor(stored, parameters.get("shape"))
                : tensor(stored.get("data"), stored.get("shape"));
    }

    private static JsonNode stored(FieldVector vector, int row) throws IOException {
        if (vector instanceof StructVector struct) {
            return row(struct.getChildrenFromFields(), row);
        } else if (vector instanceof BaseListVector list) {
            FieldVector elements = vector.getChildrenFromFields().get(0);
            ArrayNode array = JSON.arrayNode();
            for (int i = list.getElementStartIndex(row); i < list.getElementEndIndex(row); i++) {
                JsonNode element = value(elements, i);
                array.add(
                        vector instanceof MapVector
                                ? JSON.arrayNode().add(element.get("key")).add(element.get("value"))
                                : element);
            }
            return array;
        }
        return scalar(vector, row);
    }

    private static JsonNode scalar(FieldVector vector, int row) {
        ArrowType type = vector.getField().getType();
        if (vector instanceof UInt8Vector unsigned) {
            return JSON.numberNode(unsigned.getObjectNoOverflow(row));
        } else if (vector instanceof BaseIntVector integers) {
            return JSON.numberNode(integers.getValueAsLong(row));
        } else if (vector instanceof FloatingPointVector floats) {
            double value = floats.getValueAsDouble(row);
            return Double.isFinite(value)
                    ? JSON.numberNode(value)
                    : JSON.textNode(Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf");
        } else if (vector instanceof DateDayVector days) {
            return JSON.textNode(LocalDate.ofEpochDay(days.get(row)).toString());
        } else if (type instanceof ArrowType.Timestamp timestamp) {
            return nanoseconds(((TimeStampVector) vector).get(row), timestamp.getUnit());
        } else if (type instanceof ArrowType.Time time) {
            long ticks = time.getBitWidth() == 64
                    ? vector.getDataBuffer().getLong(8L * row)
                    : vector.getDataBuffer().getInt(4L * row);
            return nanoseconds(ticks, time.getUnit());
        }
        Object value = vector.getObject(row);
        if (value instanceof byte[] bytes) {
            return JSON.textNode("0x" + HexFormat.of().formatHex(bytes));
        } else if (value instanceof BigDecimal decimal) {
            return JSON.textNode(decimal.round(DIGITS).stripTrailingZeros().toPlainString());
        }
        return value instanceof Text text ? JSON.textNode(text.toString()) : JSON.booleanNode((Boolean) value);
    }

    private static JsonNode nanoseconds(long ticks, TimeUnit unit) {
        long perTick = switch (unit) {
            case SECOND -> 1_000_000_000;
            case MILLISECOND -> 1_000_000;
            case MICROSECOND -> 1000;
            case NANOSECOND -> 1;
        };
        return JSON.numberNode(BigInteger.valueOf(ticks).multiply(BigInteger.valueOf(perTick)));
    }

    private static JsonNode tensor(JsonNode flat, JsonNode shape) {
        long size = 1;
        for (JsonNode dimension : shape) {
            size *= dimension.asInt();
        }
        assertThat(flat.size()).as("the values of a tensor of shape %s", shape).isEqualTo(size);
        return nest(flat, 0, shape, 0);
    }

    private static JsonNode nest(JsonNode flat, int index, JsonNode shape, int axis) {
        if (axis == shape.size()) {
            return flat.get(index);
        }
        int length = shape.get(axis).asInt();
        ArrayNode array = JSON.arrayNode(length);
        for (int i = 0; i < length; i++) {
            array.add(nest(flat, index * length + i, shape, axis + 1));
        }
        return array;
    }
}
