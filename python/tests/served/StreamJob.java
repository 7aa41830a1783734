import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.feed.FlightSink;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Serves the ids up to 600 from two subtasks, each of which fails once, after a checkpoint that has some of them behind it. */
public class StreamJob {
    private static final TensorSchema SCHEMA = TensorSchema.of(new TensorField("id", ScalarType.INT64));

    static class Batches extends RichMapFunction<Long, TensorBatch> implements CheckpointListener {
        private int checkpoints;
        private boolean begun;

        @Override
        public TensorBatch map(Long id) throws InterruptedException {
            begun = true;
            if (getRuntimeContext().getTaskInfo().getAttemptNumber() == 0) {
                Thread.sleep(100);
            }
            return TensorBatch.builder(SCHEMA).addRow(id).build();
        }

        @Override
        public void notifyCheckpointComplete(long id) {
            if (begun && ++checkpoints == 2 && getRuntimeContext().getTaskInfo().getAttemptNumber() == 0) {
                System.out.println("failing");
                throw new IllegalStateException("As planned");
            }
        }
    }

    /** Takes the first port and the token's file. */
    public static void main(String[] args) throws Exception {
        try (EmbeddedFlink cluster = new EmbeddedFlink(2, new Configuration())) {
            StreamExecutionEnvironment env = cluster.newEnvironment();
            env.configure(new Configuration()
                    .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                    .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 2));
            env.enableCheckpointing(100);
            env.fromSequence(0, 599)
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
