package io.millrace.splits.internal.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.binding.PartitionValues;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;

/** Reads folders named {@code key=value} as columns. */
final class HivePartitions {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");
    private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
    private static final Pattern DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");

    private final int depth;
    private final Map<String, Set<String>> values = new LinkedHashMap<>();
    private final Map<Path, Map<String, String>> byFolder = new HashMap<>();

    /** Only the folders below the one that all bases share can tell files apart, so only they count. */
    HivePartitions(List<Path> bases) {
        List<String> shared = segments(bases.get(0));
        for (Path base : bases) {
            int mismatch = Arrays.mismatch(shared.toArray(), segments(base).toArray());
            shared = mismatch < 0 ? shared : shared.subList(0, mismatch);
        }
        depth = shared.size();
    }

    /** The file with its values. */
    ListedFile apply(ListedFile file) {
        Map<String, String> partition = byFolder.computeIfAbsent(file.path().getParent(), this::parse);
        return new ListedFile(file.path(), file.length(), file.modified(), partition, null);
    }

    /** The keys of the files so far: an integer or a date if every value is one, and else a string. */
    Map<String, ColumnType> types() {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        values.forEach((key, texts) -> types.put(
                key,
                Stream.of(ScalarType.INT32, ScalarType.INT64, ScalarType.DATE)
                        .filter(type -> !texts.isEmpty() && texts.stream().allMatch(text -> fits(type, text)))
                        .findFirst()
                        .orElse(ScalarType.STRING)));
        return types;
    }

    private static boolean fits(ScalarType type, String text) {
        if (!(type == ScalarType.DATE ? DATE : INTEGER).matcher(text).matches()) {
            return false;
        }
        try {
            PartitionValues.parse(type, text);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private Map<String, String> parse(Path folder) {
        List<String> segments = segments(folder);
        Map<String, String> partition = new HashMap<>();
        for (String segment : segments.subList(Math.min(depth, segments.size()), segments.size())) {
            int equals = segment.indexOf('=');
            if (equals <= 0) {
                continue;
            }
            String key = unescape(segment.substring(0, equals));
            String value = segment.substring(equals + 1);
            Set<String> seen = values.computeIfAbsent(key, name -> new HashSet<>());
            if (!value.equals(NULL)) {
                String text = unescape(value);
                seen.add(text);
                if (!text.equals(partition.computeIfAbsent(key, name -> text))) {
                    throw new DatasetException(InputFile.nameOf(folder) + " gives the partition key '" + key
                            + "' two values. Move one of its folders.");
                }
            }
        }
        return Map.copyOf(partition);
    }

    /** pyarrow escapes the bytes of UTF-8, and Hive and Spark single characters. Any other '%' stands for itself. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text).replaceAll(match -> {
            byte[] bytes = HexFormat.of().parseHex(match.group().replace("%", ""));
            String decoded = new String(bytes, UTF_8);
            return Matcher.quoteReplacement(
                    Arrays.equals(decoded.getBytes(UTF_8), bytes)
                            ? decoded
                            : new String(bytes, StandardCharsets.ISO_8859_1));
        });
    }

    private static List<String> segments(Path folder) {
        return Arrays.stream(folder.getPath().split("/"))
                .filter(segment -> !segment.isEmpty())
                .toList();
    }
}
