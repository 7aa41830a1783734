import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.feed.FlightSink;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Serves the ids up to 20. Its first subtask gets none at first, and half once the second has failed on a line of input. */
public class RestartedJob {
    private static final TensorSchema SCHEMA = TensorSchema.of().with("id", ScalarType.INT64);
    private static volatile boolean failed;

    static class Batches extends RichMapFunction<Long, TensorBatch> {
        @Override
        public TensorBatch map(Long id) throws IOException {
            if (!failed) {
                new BufferedReader(new InputStreamReader(System.in)).readLine();
                failed = true;
                throw new IllegalStateException("As planned");
            }
            return TensorBatch.builder(SCHEMA).addRow(id).build();
        }

        @Override
        public void close() {
            System.out.println("closed");
        }
    }

    /** Takes the first port and the token's file. */
    public static void main(String[] args) throws Exception {
        try (EmbeddedFlink cluster = new EmbeddedFlink(2, new Configuration())) {
            StreamExecutionEnvironment env = cluster.newEnvironment();
            env.configure(new Configuration()
                    .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                    .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 1));
            env.fromSequence(0, 19)
                    .setParallelism(1)
                    .partitionCustom((Long id, int subtasks) -> failed ? (int) (id % 2) : 1, id -> id)
                    .map(new Batches())
                    .sinkTo(FlightSink.builder(SCHEMA)
                            .port(Integer.parseInt(args[0]))
                            .tokenFile(args[1])
                            .build());
            cluster.submit(env).join();
        }
        System.exit(0);
    }
}
