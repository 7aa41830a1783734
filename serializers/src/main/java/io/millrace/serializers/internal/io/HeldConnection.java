package io.millrace.serializers.internal.io;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.flink.core.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * What a stream of Hadoop's holds between reads. S3A's keeps its connection even after the last byte of a range, so idle
 * streams would use up the pool that all readers of a JVM share. Flink does not pass on Hadoop's {@code unbuffer}, and a
 * plugin's classes are out of reach, so it is found by name.
 */
final class HeldConnection {
    private final Object stream;
    private final Method unbuffer;

    private HeldConnection(Object stream, Method unbuffer) {
        this.stream = stream;
        this.unbuffer = unbuffer;
    }

    /** Null if the stream has no way to let go. */
    static @Nullable HeldConnection of(FSDataInputStream input) {
        try {
            Method getter = input.getClass().getMethod("getHadoopInputStream");
            Class<?> type = getter.getReturnType();
            Object stream = getter.invoke(input);
            return (Boolean) type.getMethod("hasCapability", String.class).invoke(stream, "in:unbuffer")
                    ? new HeldConnection(stream, type.getMethod("unbuffer"))
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** The stream stays open, and its next read takes a connection again. */
    void release() throws IOException {
        try {
            unbuffer.invoke(stream);
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw new IOException("its stream did not give back its connection", e);
        }
    }
}
