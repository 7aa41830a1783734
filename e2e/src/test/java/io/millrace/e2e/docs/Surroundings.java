package io.millrace.e2e.docs;

import io.millrace.operators.TensorStream;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** What a Java block may use without declaring it. A block is compiled as a method of a subclass. */
abstract class Surroundings {
    interface Model {
        double step(FloatBuffer features);
    }

    record Click(Instant time, float[] features, int label) {}

    static final class Event {
        long id;
        float[] floats;
    }

    StreamExecutionEnvironment env;
    StreamTableEnvironment tables;
    Table table;

    TensorSource source;
    TensorStream stream;
    TensorSchema schema;
    TensorBatch batch;
    DataStream<TensorBatch> batches;
    DataStream<TensorBatch> features;

    DataStream<Event> events;
    Source<Click, ?, ?> kafka;
    Model model;

    String path;
    List<String> countries;
    MemorySize memory;
    Duration delay;
    long seed;
    int rank;
}
