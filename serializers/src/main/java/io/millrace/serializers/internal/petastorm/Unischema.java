package io.millrace.serializers.internal.petastorm;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.pickle.PickleParser;
import io.millrace.serializers.internal.pickle.Pickled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schema that Petastorm pickles into the footer of {@code _common_metadata}. */
public record Unischema(List<UnischemaField> fields) {
    private static final String KEY = "dataset-toolkit.unischema.v1";
    /** What a field takes at most, with its names and shape. A pickle can repeat one in a few bytes. */
    private static final int FIELD_BYTES = 4 << 10;

    public Unischema {
        fields = List.copyOf(fields);
    }

    /** The file's Unischema, or null if its footer has none. Damage is a {@link DatasetException}. */
    public static @Nullable Unischema read(InputFile metadataFile, long memoryLimit) {
        ReaderMemory memory = new ReaderMemory(memoryLimit);
        try {
            byte[] pickle = FooterValues.find(metadataFile, KEY, memory);
            return pickle == null ? null : parse(pickle, memory);
        } catch (BadDataException e) {
            throw new DatasetException(
                    metadataFile.name() + " cannot be read for Petastorm's schema: " + e.getMessage(), e);
        }
    }

    static Unischema parse(byte[] pickle, ReaderMemory memory) {
        Pickled schema = PickleParser.parse(pickle, memory);
        List<Pickled> pickled = PythonObjects.dictValues(PythonObjects.attribute(schema, "_fields", Integer.MAX_VALUE));
        if (pickled == null) {
            throw BadDataException.damaged("the pickle does not hold a Unischema");
        }
        memory.check((long) pickled.size() * FIELD_BYTES, "its " + pickled.size() + " fields");
        Map<String, UnischemaField> fields = new LinkedHashMap<>();
        for (Pickled each : pickled) {
            UnischemaField field = PickledFields.read(each);
            if (fields.put(field.name(), field) != null) {
                throw BadDataException.damaged("the Unischema has two fields named " + field.name());
            }
        }
        return new Unischema(List.copyOf(fields.values()));
    }
}
