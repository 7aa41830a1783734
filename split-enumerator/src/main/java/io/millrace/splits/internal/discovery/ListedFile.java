package io.millrace.splits.internal.discovery;

import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.FooterReader;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import org.apache.flink.core.fs.Path;

/** A data file as a listing shows it. */
public record ListedFile(Path path, long length, long modified) {
    public Footer readFooter(long memoryLimit) {
        try (InputFile file = InputFile.open(path, length, modified, new ReadCounters())) {
            return FooterReader.read(file, memoryLimit);
        }
    }

    public String name() {
        return InputFile.nameOf(path);
    }
}
