import java.io.FileInputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flight.BackpressureStrategy;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Arrow's own Flight server. It holds an IPC stream's batches in memory, and sends them round and round without a copy. */
public class BareFlight {
    public static void main(String[] args) throws Exception {
        RootAllocator allocator = new RootAllocator();
        ArrowStreamReader file = new ArrowStreamReader(new FileInputStream(args[0]), allocator);
        List<ArrowRecordBatch> batches = new ArrayList<>();
        while (file.loadNextBatch()) {
            batches.add(new VectorUnloader(file.getVectorSchemaRoot()).getRecordBatch());
        }
        VectorSchemaRoot root = VectorSchemaRoot.create(file.getVectorSchemaRoot().getSchema(), allocator);
        NoOpFlightProducer producer = new NoOpFlightProducer() {
            @Override
            public void getStream(CallContext context, Ticket ticket, ServerStreamListener stream) {
                BackpressureStrategy room = new BackpressureStrategy.CallbackBackpressureStrategy();
                room.register(stream);
                stream.setUseZeroCopy(true);
                new Thread(() -> {
                            stream.start(root);
                            for (int i = 0; room.waitForListener(0) == BackpressureStrategy.WaitResult.READY; i++) {
                                new VectorLoader(root).load(batches.get(i % batches.size()));
                                stream.putNext();
                            }
                        })
                        .start();
            }
        };
        FlightServer server = FlightServer.builder(allocator, Location.forGrpcInsecure("127.0.0.1", 0), producer)
                .build()
                .start();
        System.out.println("grpc://127.0.0.1:" + server.getPort());
        server.awaitTermination();
    }
}
