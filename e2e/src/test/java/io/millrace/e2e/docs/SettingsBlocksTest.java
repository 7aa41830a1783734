package io.millrace.e2e.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorField;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.apache.flink.configuration.GlobalConfiguration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The blocks of JSON, XML and YAML. */
class SettingsBlocksTest {
    private static final XPath XPATH = XPathFactory.newInstance().newXPath();

    static List<Block> json() throws IOException {
        return Manual.blocks("json");
    }

    static List<Block> xml() throws IOException {
        return Manual.blocks("xml");
    }

    static List<Block> yaml() throws IOException {
        return Manual.blocks("yaml");
    }

    @ParameterizedTest
    @MethodSource("yaml")
    void flinkReadsYamlAsItsConfiguration(Block block, @TempDir Path conf) throws Exception {
        Files.writeString(conf.resolve("config.yaml"), block.text());
        assertThat(GlobalConfiguration.loadConfiguration(conf.toString()).toMap())
                .isNotEmpty();
    }

    @ParameterizedTest
    @MethodSource("json")
    void jsonParsesAndAFootersRecordGivesTheTypesThatItNames(Block block, @TempDir Path data) throws Exception {
        JsonNode json = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(block.text());
        if (!json.has("codecs")) {
            return;
        }
        Map<String, String> types = new HashMap<>();
        json.get("codecs")
                .forEachEntry(
                        (column, codec) -> types.put(column, codec.get("type").asText()));
        ParquetFiles.write(
                data.resolve("0.parquet"),
                types.keySet().stream().map("optional binary %s;"::formatted).collect(Collectors.joining()),
                1,
                writer -> writer.withExtraMetaData(Map.of("millrace", block.text())),
                (row, i) -> {});
        assertThat(TensorSource.builder(data.toString()).build().schema().fields().stream()
                        .collect(Collectors.toMap(
                                TensorField::name, field -> field.type().toString())))
                .isEqualTo(types);
    }

    @ParameterizedTest
    @MethodSource("xml")
    void xmlParsesAndItsDependenciesAreThoseOfTheBuild(Block block) throws Exception {
        Document build = parse(Files.readString(Manual.ROOT.resolve("pom.xml")));
        NodeList dependencies = (NodeList)
                XPATH.evaluate("//dependency", parse("<block>" + block.text() + "</block>"), XPathConstants.NODESET);
        for (int i = 0; i < dependencies.getLength(); i++) {
            Node dependency = dependencies.item(i);
            String group = XPATH.evaluate("groupId", dependency);
            assertThat(group).isIn("io.millrace", "org.apache.flink");
            if (group.equals("io.millrace")) {
                assertThat(XPATH.evaluate("version", dependency)).isEqualTo(XPATH.evaluate("/project/version", build));
                assertIsBuilt(XPATH.evaluate("artifactId", dependency), XPATH.evaluate("classifier", dependency));
            } else {
                assertThat(XPATH.evaluate("version", dependency)).isEqualTo(XPATH.evaluate("//flink.version", build));
            }
        }
    }

    private static void assertIsBuilt(String artifact, String classifier) throws Exception {
        String module = artifact.equals("millrace") ? "bundle" : artifact.replaceFirst("^millrace-", "");
        String pom = Files.readString(Manual.ROOT.resolve(module).resolve("pom.xml"));
        assertThat(XPATH.evaluate("/project/artifactId", parse(pom))).isEqualTo(artifact);
        if (module.equals("bundle") || !classifier.isEmpty()) {
            assertThat(pom.contains("<shadedClassifierName>" + classifier + "<"))
                    .as("whether %s has the classifier '%s'", artifact, classifier)
                    .isTrue();
        }
    }

    private static Document parse(String xml) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(xml)));
    }
}
