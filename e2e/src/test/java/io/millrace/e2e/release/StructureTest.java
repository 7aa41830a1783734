package io.millrace.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Reads the compiled classes of all modules. */
class StructureTest {
    private static final String ROOT = "io.millrace.";

    /** The modules' packages, in the order of docs/architecture.md. */
    private static final List<String> MODULES = List.of(
            "tensors", "arrow", "serializers", "splits", "source", "operators", "sink", "sql", "feed", "delta", "cli");

    /** It differs between Flink's versions, and adds nothing to Flink's {@code Sink}. */
    private static final String VERSION_LAYER = ROOT + "sink.internal.FlinkSink";

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages(MODULES.stream().map(module -> ROOT + module).toList());

    private static int placeOf(JavaClass type) {
        return type.getName().startsWith(ROOT) ? MODULES.indexOf(type.getName().split("\\.")[2]) : -1;
    }

    private static List<String> dependencies(Predicate<Dependency> which) {
        return CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(which)
                .map(Dependency::getDescription)
                .toList();
    }

    private static boolean isInternal(JavaClass type) {
        return type.getName().startsWith(ROOT) && type.getName().contains(".internal.");
    }

    private static boolean isVisible(Set<JavaModifier> modifiers) {
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }

    private static boolean isApi(JavaClass type) {
        return !isInternal(type)
                && isVisible(type.getModifiers())
                && type.getEnclosingClass().map(StructureTest::isApi).orElse(true);
    }

    /** Each type that the public API names, inherited members included, with the place that names it. */
    private static Map<String, Set<JavaClass>> signatures() {
        Map<String, Set<JavaClass>> named = new TreeMap<>();
        for (JavaClass type : CLASSES.stream().filter(StructureTest::isApi).toList()) {
            Set<JavaClass> above = new HashSet<>(type.getAllRawSuperclasses());
            above.addAll(type.getAllRawInterfaces());
            for (JavaClass ancestor : type.getClassHierarchy()) {
                for (JavaType parent : ancestor.getInterfaces()) {
                    above.addAll(parent.getAllInvolvedRawTypes());
                }
                for (JavaMember member : ancestor.getMembers()) {
                    if (isVisible(member.getModifiers())) {
                        named.put(member.getFullName(), member.getAllInvolvedRawTypes());
                    }
                }
            }
            named.put(type.getName(), above);
        }
        return named;
    }

    private static Set<String> signaturesThatName(Predicate<JavaClass> which) {
        Set<String> found = new TreeSet<>();
        signatures()
                .forEach((place, types) ->
                        types.stream().filter(which).forEach(type -> found.add(place + " names " + type.getName())));
        return found;
    }

    @Test
    void everyModuleIsSeen() {
        assertThat(CLASSES.stream().map(type -> MODULES.get(placeOf(type))).distinct())
                .containsExactlyInAnyOrderElementsOf(MODULES);
    }

    @Test
    void aModuleDependsOnlyOnThoseAboveIt() {
        assertThat(dependencies(use -> placeOf(use.getTargetClass()) > placeOf(use.getOriginClass())))
                .isEmpty();
        assertThat(dependencies(use -> placeOf(use.getOriginClass()) == MODULES.indexOf("source")
                        && placeOf(use.getTargetClass()) == MODULES.indexOf("splits")))
                .isNotEmpty();
    }

    @Test
    void theValuesKnowNoLibraryButForFlinksTypeLookUp() {
        assertThat(dependencies(use -> placeOf(use.getOriginClass()) == 0
                        && use.getTargetClass().getName().startsWith("org.apache.")
                        && !use.getOriginClass().getPackageName().endsWith(".internal.flink")
                        && !use.getTargetClass().getSimpleName().equals("TypeInfo")))
                .isEmpty();
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        assertThat(signaturesThatName(StructureTest::isInternal))
                .containsExactly(
                        ROOT + "feed.FlightSink names " + VERSION_LAYER,
                        ROOT + "sink.TensorSink names " + VERSION_LAYER);
        assertThat(CLASSES.get(VERSION_LAYER).getMembers()).isEmpty();
    }

    @Test
    void onlyTheArrowBridgeNamesALibraryThatTheBundleRenames() {
        assertThat(signaturesThatName(type -> !type.getBaseComponentType().isPrimitive()
                        && !type.getBaseComponentType()
                                .getName()
                                .matches("(java|io\\.millrace|org\\.apache\\.flink)\\..*")))
                .isNotEmpty()
                .allMatch(found -> found.matches("io\\.millrace\\.arrow\\..* names org\\.apache\\.arrow\\..*"));
    }
}
