package io.millrace.cli.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.cli.internal.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Its refusals. What it serves is tested from Python. */
class ServeCommandTest {
    @TempDir
    Path folder;

    @Test
    void anAddressThatOthersCanReachNeedsAToken() {
        assumeTrue(System.getenv("MILLRACE_TOKEN") == null);
        assertThat(Run.of("serve", folder, "--host", "0.0.0.0").refusal()).contains("needs a token");
    }

    @Test
    void aBadTokenIsRefusedWithoutBeingShown() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "hunter2");
        assertThat(Run.of("serve", folder, "--token-file", file).refusal())
                .contains("must be 16 to")
                .doesNotContain("hunter2");
        assertThat(Run.of("serve", folder, "--token-file", "hunter2").refusal())
                .contains("cannot be read")
                .doesNotContain("hunter2");
    }

    @Test
    void optionsThatCannotHoldAreRefusedBeforeAnyFileIsRead() {
        assertThat(Run.of("serve", folder, "--epochs", 3).refusal()).contains("neither --epochs nor --rank");
        assertThat(Run.of("serve", folder, "--tls-key", "key.pem").refusal()).contains("needs both");
        assertThat(Run.of("serve", folder, "--data-ports", "many").refusal()).contains("'many' is not a port");
        assertThat(Run.of("serve", folder, "--cluster", "ftp://127.0.0.1:1").refusal())
                .contains("must be HOST:PORT");
    }

    @Test
    void aPortInUseAndABadCertificateAreNamed() throws IOException {
        Path data = Path.of("../e2e/corpus/row-group-order/data");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThat(Run.of("serve", data, "--port", taken.getLocalPort()).refusal())
                    .contains("Cannot listen on port " + taken.getLocalPort());
        }
        Path text = Files.writeString(folder.resolve("text.pem"), "text");
        assertThat(Run.of("serve", data, "--port", 0, "--tls-certificate", text, "--tls-key", text)
                        .refusal())
                .contains("TLS needs a certificate chain in " + text);
    }
}
