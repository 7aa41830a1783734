package io.millrace.source.internal.reader;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.FooterReader;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.schema.Projection;
import io.millrace.splits.internal.plan.DataFile;
import io.millrace.tensors.TensorSchema;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The footers that a reader used last. A shuffled order returns to a file for each of its row groups. */
final class FooterCache {
    /** A footer, the job's schema matched to it, and the time of the file that it was read from. */
    record Entry(Footer footer, Projection projection, long modified) {
        /** An estimate: the schema's objects, a reference for each chunk, and an object for each selected one. */
        long heapBytes() {
            long leaves = footer.schema().leaves().size();
            return 400 * leaves
                    + footer.rowGroups().size()
                            * (64 + 4 * leaves + 56L * projection.leaves().size());
        }
    }

    /** The part of a reader's memory limit that footers may take besides. */
    private static final int SHARE = 16;

    private final Map<DataFile, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final TensorSchema schema;
    private final long memoryLimit;
    private long storedBytes;

    FooterCache(TensorSchema schema, long memoryLimit) {
        this.schema = schema;
        this.memoryLimit = memoryLimit;
    }

    /** The footer of an open file, which must still be the file that was planned. */
    Entry get(DataFile planned, InputFile file) {
        if (file.length() != planned.length()) {
            throw changed(file, "it had " + planned.length() + " bytes, and has " + file.length());
        }
        Entry entry = entries.get(planned);
        if (entry != null && entry.modified() == file.modified()) {
            return entry;
        }
        Footer footer = FooterReader.read(file, memoryLimit);
        if (footer.checksum() != planned.footerChecksum()) {
            throw changed(file, "its footer is another");
        }
        Projection projection = Projection.of(schema, footer.schema(), file.name());
        entry = new Entry(footer.keeping(projection.leaves()), projection, file.modified());
        if (entries.put(planned, entry) == null) {
            storedBytes += entry.heapBytes();
        }
        Iterator<Entry> oldest = entries.values().iterator();
        while (storedBytes > memoryLimit / SHARE && entries.size() > 1) {
            storedBytes -= oldest.next().heapBytes();
            oldest.remove();
        }
        return entry;
    }

    private static DatasetException changed(InputFile file, String how) {
        return new DatasetException(file.name() + " was replaced after the job was planned: " + how
                + ". Put the old file back, or start the job afresh.");
    }
}
