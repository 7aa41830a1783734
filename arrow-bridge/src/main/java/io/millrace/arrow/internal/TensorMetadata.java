package io.millrace.arrow.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.tensors.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/** The field metadata of Arrow's two canonical tensor extensions. */
final class TensorMetadata {
    static final String FIXED = "arrow.fixed_shape_tensor";
    static final String VARIABLE = "arrow.variable_shape_tensor";

    private static final String NAME_KEY = "ARROW:extension:name";
    private static final String METADATA_KEY = "ARROW:extension:metadata";
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private TensorMetadata() {}

    static Map<String, String> of(TensorType tensor) {
        String shape = tensor.shape().stream()
                .map(dimension -> dimension == TensorType.OPEN ? "null" : dimension.toString())
                .collect(Collectors.joining(",", "[", "]"));
        return tensor.isFixed()
                ? Map.of(NAME_KEY, FIXED, METADATA_KEY, "{\"shape\":" + shape + "}")
                : Map.of(NAME_KEY, VARIABLE, METADATA_KEY, "{\"uniform_shape\":" + shape + "}");
    }

    /** The name of the field's extension, or an empty string. Arrow keeps it here for registered extensions too. */
    static String extension(Field field) {
        return field.getMetadata().getOrDefault(NAME_KEY, "");
    }

    /** The shape of a fixed-shape tensor. */
    static List<Integer> shape(Field field) {
        JsonNode metadata = parse(field);
        List<Integer> shape = dimensions(metadata, "shape", false);
        requireRowMajor(metadata, shape.size());
        return shape;
    }

    /** The shape of a variable-shape tensor, which is open wherever it is not declared uniform. */
    static List<Integer> uniformShape(Field field, int rank) {
        JsonNode metadata = parse(field);
        requireRowMajor(metadata, rank);
        if (!metadata.hasNonNull("uniform_shape")) {
            return Collections.nCopies(rank, TensorType.OPEN);
        }
        List<Integer> shape = dimensions(metadata, "uniform_shape", true);
        if (shape.size() != rank) {
            throw new IllegalArgumentException(
                    "the uniform_shape in " + metadata + " does not have " + rank + " dimensions");
        }
        return shape;
    }

    private static JsonNode parse(Field field) {
        String text = field.getMetadata().getOrDefault(METADATA_KEY, "");
        String complaint = "the tensor's metadata is not a JSON object: " + text;
        try {
            JsonNode metadata = JSON.readTree(text.isEmpty() ? "{}" : text);
            if (!metadata.isObject()) {
                throw new IllegalArgumentException(complaint);
            }
            return metadata;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(complaint, e);
        }
    }

    private static List<Integer> dimensions(JsonNode metadata, String key, boolean mayBeOpen) {
        if (!metadata.path(key).isArray()) {
            throw new IllegalArgumentException("the tensor's metadata " + metadata + " needs an array '" + key + "'");
        }
        List<Integer> dimensions = new ArrayList<>();
        for (JsonNode dimension : metadata.path(key)) {
            if (dimension.isInt() && dimension.intValue() >= 0) {
                dimensions.add(dimension.intValue());
            } else if (mayBeOpen && dimension.isNull()) {
                dimensions.add(TensorType.OPEN);
            } else {
                throw new IllegalArgumentException("the tensor's " + key + " cannot hold " + dimension);
            }
        }
        return dimensions;
    }

    private static void requireRowMajor(JsonNode metadata, int rank) {
        // Arrow's Rust library spells the key in the plural.
        for (String key : List.of("permutation", "permutations")) {
            if (metadata.hasNonNull(key)
                    && !dimensions(metadata, key, false)
                            .equals(IntStream.range(0, rank).boxed().toList())) {
                throw new IllegalArgumentException("the tensor has the permutation " + metadata.get(key)
                        + ", and Millrace's tensors are row-major; transpose it first");
            }
        }
    }
}
