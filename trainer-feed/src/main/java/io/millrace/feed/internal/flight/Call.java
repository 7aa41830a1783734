package io.millrace.feed.internal.flight;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.millrace.feed.internal.request.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import org.jspecify.annotations.Nullable;

/** A call as its server sees it. It is answered on a thread of its own, which may block, and is interrupted if the caller goes. */
public final class Call {
    /** Answers calls. A call ends when this returns, and what this throws is told to the caller. */
    @FunctionalInterface
    public interface Service {
        void answer(Request request, Call call) throws Exception;
    }

    /** What may wait for the socket before the next message is held back. */
    private static final int BUFFERED_BYTES = 1 << 20;

    private final ServerCall<Message, Message> call;
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private volatile Consumer<Request> notes = note -> {};
    private @Nullable Thread answering;

    Call(ServerCall<Message, Message> call) {
        this.call = call;
        call.setOnReadyThreshold(BUFFERED_BYTES);
        call.sendHeaders(new Metadata());
    }

    /** Whether this is GetFlightInfo, whose one answer is a {@link Message#info}. */
    public boolean wantsInfo() {
        return call.getMethodDescriptor().equals(Wire.INFO);
    }

    /** Whether this is DoExchange, in which both sides send notes. */
    public boolean isExchange() {
        return call.getMethodDescriptor().equals(Wire.EXCHANGE);
    }

    /** Sets who gets the caller's later notes, on gRPC's thread. */
    public void onNote(Consumer<Request> receiver) {
        notes = receiver;
    }

    /** Does something once the last message has left, or the caller has gone. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void afterwards(Runnable action) {
        over.thenRun(action);
    }

    /** Waits until the caller has taken nearly all that was sent. */
    public synchronized void awaitRoom() throws InterruptedException {
        while (!call.isReady()) {
            wait();
        }
    }

    /** It never blocks. Only the answering thread may call it. */
    public void send(Message message) {
        call.sendMessage(message);
    }

    ServerCall.Listener<Message> listen(Service service, Executor threads) {
        call.request(1);
        return new ServerCall.Listener<>() {
            private boolean begun;

            @Override
            public void onMessage(Message message) {
                if (begun) {
                    try {
                        notes.accept(message.readNote());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                } else {
                    begun = true;
                    threads.execute(() -> answer(service, message));
                }
                call.request(1);
            }

            @Override
            public void onReady() {
                synchronized (Call.this) {
                    Call.this.notifyAll();
                }
            }

            @Override
            public void onCancel() {
                synchronized (Call.this) {
                    over.complete(null);
                    if (answering != null) {
                        answering.interrupt();
                    }
                }
            }

            @Override
            public void onComplete() {
                over.complete(null);
            }
        };
    }

    private void answer(Service service, Message first) {
        synchronized (this) {
            answering = Thread.currentThread();
            if (over.isDone()) {
                answering.interrupt();
            }
        }
        Status status = Status.OK;
        try {
            service.answer(Wire.parseRequest(requestIn(first)), this);
        } catch (InterruptedException e) {
            status = Status.UNAVAILABLE.withDescription("The server has ended the call.");
        } catch (Exception | Error e) {
            status = refuse(Refusal.of(e));
        } finally {
            synchronized (this) {
                answering = null;
            }
        }
        call.close(status, new Metadata());
    }

    private String requestIn(Message first) throws IOException {
        if (wantsInfo()) {
            return Flight.FlightDescriptor.parseFrom(first.head()).getCmd().toStringUtf8();
        } else if (isExchange()) {
            return Flight.FlightData.parseFrom(first.head())
                    .getFlightDescriptor()
                    .getCmd()
                    .toStringUtf8();
        }
        return Flight.Ticket.parseFrom(first.head()).getTicket().toStringUtf8();
    }

    private Status refuse(Refusal refusal) {
        if (isExchange()) {
            send(Message.note(refusal.note()));
            return Status.OK;
        }
        return (refusal.lasting() ? Status.INVALID_ARGUMENT : Status.UNAVAILABLE).withDescription(refusal.message());
    }
}
