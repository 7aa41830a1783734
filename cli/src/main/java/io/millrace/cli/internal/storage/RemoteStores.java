package io.millrace.cli.internal.storage;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.runtime.security.SecurityConfiguration;
import org.apache.flink.runtime.security.modules.HadoopModuleFactory;
import org.apache.flink.runtime.security.modules.SecurityModule;

/**
 * Gives a command the file systems of the user's Flink and Hadoop. Only the file systems see that configuration: the
 * embedded cluster does not, and a command on local paths never reads it.
 */
public final class RemoteStores {
    private static final Pattern REMOTE = Pattern.compile("(?s)(?!file:)([a-zA-Z][a-zA-Z0-9+.-]+):/.*");
    private static final Pattern REFUSED =
            Pattern.compile("Status Code: 40[13]\\b|AccessControlException|Permission denied: user=");
    /** For these, the launcher adds Flink's Hadoop connector to the class path. */
    private static final Set<String> HADOOP = Set.of("hdfs", "viewfs");

    private static final Map<String, String> PLUGINS = Map.of(
            "s3", "s3-fs-hadoop",
            "s3a", "s3-fs-hadoop",
            "s3p", "s3-fs-presto",
            "gs", "gs-fs-hadoop",
            "abfs", "azure-fs-hadoop",
            "abfss", "azure-fs-hadoop",
            "wasb", "azure-fs-hadoop",
            "wasbs", "azure-fs-hadoop",
            "oss", "oss-fs-hadoop");

    private RemoteStores() {}

    public static boolean isRemote(String location) {
        return REMOTE.matcher(location).matches();
    }

    /** Sets up the file systems of these locations, or says what one of them lacks. */
    public static void connect(List<String> locations, Map<String, String> env) throws Exception {
        connect(locations, env, Map.of());
    }

    /** As the other, with settings that go before those of the user's Flink. */
    public static void connect(List<String> locations, Map<String, String> env, Map<String, String> own)
            throws Exception {
        List<Path> remote =
                locations.stream().filter(RemoteStores::isRemote).map(Path::new).toList();
        if (remote.isEmpty()) {
            return;
        }
        FlinkSetup flink = FlinkSetup.of(env);
        Configuration settings = flink.settings();
        own.forEach(settings::setString);
        FileSystem.initialize(settings, flink.pluginManager(settings));
        if (remote.stream().anyMatch(RemoteStores::isHadoop)) {
            logInToHadoop(settings);
        }
        for (Path path : remote) {
            open(path, flink, env);
        }
    }

    /** What to add to a failure's message: nothing, unless a store has turned the user away. */
    public static String advice(String message) {
        return REFUSED.matcher(message).find()
                ? " The store has refused the credentials, or they lack this permission. See docs/storage.md#credentials."
                : "";
    }

    private static boolean isHadoop(Path path) {
        return HADOOP.contains(path.toUri().getScheme());
    }

    /** As Flink's own client does: with its keytab, or else with the ticket cache, if Hadoop asks for Kerberos. */
    private static void logInToHadoop(Configuration settings) throws Exception {
        SecurityModule module = new HadoopModuleFactory().createModule(new SecurityConfiguration(settings));
        if (module != null) {
            module.install();
        }
    }

    private static void open(Path path, FlinkSetup flink, Map<String, String> env) {
        try {
            path.getFileSystem();
        } catch (UnsupportedFileSystemSchemeException e) {
            throw new DatasetException(
                    InputFile.nameOf(path) + missing(path.toUri().getScheme(), flink), e);
        } catch (IOException e) {
            if (!isHadoop(path)) {
                throw InputFile.failure(path, e);
            }
            String cause = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
            throw new DatasetException(
                    InputFile.nameOf(path) + " names no NameNode or nameservice that Hadoop knows" + cause
                            + ". Set HADOOP_CONF_DIR to the folder with the cluster's core-site.xml and hdfs-site.xml."
                            + " It is " + env.getOrDefault("HADOOP_CONF_DIR", "not set") + ".",
                    e);
        }
    }

    private static String missing(String scheme, FlinkSetup flink) {
        if (scheme.equals("dbfs")) {
            return " has no file system in Flink. Where DBFS is mounted, write /dbfs/... in place of dbfs:/...";
        }
        String plugin = PLUGINS.get(scheme);
        String what = plugin == null
                ? " needs a Flink plugin for the scheme '" + scheme + "'. "
                : " needs Flink's plugin flink-" + plugin + ". ";
        String folder = plugin == null ? scheme : plugin;
        return what
                + (flink.plugins() == null
                        ? "Put its jar in plugins/" + folder + "/ of a Flink folder, and set FLINK_HOME to that folder."
                        : "Put its jar in " + flink.plugins().resolve(folder) + "/.")
                + " See docs/storage.md.";
    }
}
