package io.millrace.feed.internal.planned;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.feed.internal.flight.Refusal;
import io.millrace.feed.internal.request.JsonText;
import io.millrace.feed.internal.request.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.flink.api.common.JobID;
import org.slf4j.LoggerFactory;

/**
 * A session cluster with Millrace's jars in its lib/. Flink's own client would send a serialized graph, which only its own
 * version reads. This uploads an empty jar, and has the cluster build the job.
 */
public final class RestRunner implements JobRunner {
    private static final long POLL_MILLIS = 200;
    private static final Duration ANSWER = Duration.ofSeconds(30);
    /** The job's main lists the dataset. */
    private static final Duration SUBMISSION = Duration.ofMinutes(10);
    /** A job with a dead TaskManager ends only when Flink has noticed, and the next need not wait for that. */
    private static final Duration CANCELLING = Duration.ofSeconds(10);

    /** The cluster has answered, with an error. */
    private static final class Rejected extends IOException {
        private static final long serialVersionUID = 1L;

        private final int status;

        Rejected(int status, String text) {
            super(text);
            this.status = status;
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(ANSWER)
            .build();
    private final String address;
    private volatile String job = "";
    private volatile CompletableFuture<Refusal> ended =
            CompletableFuture.completedFuture(new Refusal("other", "No job has run.", false));

    /** Takes the REST address, as HOST:PORT or a URL, and refuses one that does not answer or takes no jars. */
    public RestRunner(String given) throws InterruptedException {
        address = (given.contains("://") ? given : "http://" + given).replaceFirst("/+$", "");
        try {
            URI uri = new URI(address);
            if (!address.matches("https?://.*") || uri.getHost() == null || uri.getUserInfo() != null) {
                throw new URISyntaxException("", "no host");
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The cluster's address must be HOST:PORT, or a URL without a user.");
        }
        try {
            send("GET", "/jars", "", ANSWER);
        } catch (Rejected e) {
            throw new IllegalArgumentException(
                    address + " takes no jars. It must be a Flink session cluster with web.submit.enable.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("No Flink cluster answers at " + address + " (" + e + ").", e);
        }
    }

    @Override
    public CompletableFuture<Refusal> start(ServedJob served) throws InterruptedException {
        String id = new JobID().toHexString();
        CompletableFuture<Refusal> result = new CompletableFuture<>();
        job = id;
        ended = result;
        try {
            String jar = "/jars/" + upload();
            try {
                Map<String, ?> run = Map.of(
                        "entryClass",
                        ServedJob.class.getName(),
                        "programArgsList",
                        List.of(served.argument()),
                        "jobId",
                        id);
                send("POST", jar + "/run", JsonText.format(run), SUBMISSION);
            } finally {
                attempt("DELETE", jar);
            }
            Thread watcher = new Thread(() -> watch(id, result), "millrace-job-watch");
            watcher.setDaemon(true);
            watcher.start();
        } catch (IOException e) {
            result.complete(refusalOf(e));
        }
        return result;
    }

    private String upload() throws IOException, InterruptedException {
        String edge = UUID.randomUUID().toString();
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.write(("--" + edge
                        + "\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"millrace-serve.jar\"\r\n\r\n")
                .getBytes(UTF_8));
        new JarOutputStream(body, manifest).close();
        body.write(("\r\n--" + edge + "--\r\n").getBytes(UTF_8));
        String stored = send(HttpRequest.newBuilder(URI.create(address + "/jars/upload"))
                        .timeout(ANSWER)
                        .header("Content-Type", "multipart/form-data; boundary=" + edge)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray())))
                .text("filename");
        return stored.substring(stored.lastIndexOf('/') + 1);
    }

    /** While the JobManager is out of reach the job may well be running, and its subtasks tell if it is not. */
    private void watch(String id, CompletableFuture<Refusal> result) {
        while (!result.isDone()) {
            try {
                Thread.sleep(POLL_MILLIS);
                Request answer = send("GET", "/jobs/" + id + "/execution-result", "", ANSWER);
                if (answer.has("job-execution-result")) {
                    Request cause = answer.object("job-execution-result").object("failure-cause");
                    result.complete(Refusal.ofTrace(
                            cause.has("stack-trace") ? cause.text("stack-trace") : "The job was cancelled."));
                }
            } catch (IOException e) {
                if (e instanceof Rejected rejected && rejected.status == 404) {
                    result.complete(new Refusal("other", "The cluster has forgotten the job.", false));
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    @Override
    public void stop() throws InterruptedException {
        if (!ended.isDone()) {
            attempt("PATCH", "/jobs/" + job + "?mode=cancel");
            try {
                ended.get(CANCELLING.toMillis(), TimeUnit.MILLISECONDS);
            } catch (ExecutionException | TimeoutException e) {
                ended.complete(new Refusal("other", "The job is being cancelled.", false));
            }
        }
    }

    /** For tidying. A job that is not cancelled fails by itself, once the coordinator has hung up on it. */
    private void attempt(String method, String path) throws InterruptedException {
        try {
            send(method, path, "", CANCELLING);
        } catch (IOException e) {
            LoggerFactory.getLogger(RestRunner.class).warn("{} {} failed", method, path, e);
        }
    }

    private Refusal refusalOf(IOException failure) {
        return failure instanceof Rejected
                ? Refusal.ofTrace(String.valueOf(failure.getMessage()))
                : new Refusal("other", "The cluster at " + address + " does not answer (" + failure + ").", false);
    }

    private Request send(String method, String path, String json, Duration limit)
            throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(address + path))
                .timeout(limit)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json)));
    }

    private Request send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        Request answer = JsonText.parse(response.body());
        if (response.statusCode() >= 300) {
            throw new Rejected(response.statusCode(), String.join("\n", answer.list("errors", String.class)));
        }
        return answer;
    }
}
