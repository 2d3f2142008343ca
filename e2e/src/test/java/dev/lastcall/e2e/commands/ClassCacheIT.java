package dev.lastcall.e2e.commands;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.product.Lastcall;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's archive of classes. */
class ClassCacheIT {
  private static final String SHARED = "dev.lastcall.cli.Main source: shared objects file";

  @TempDir private Path cache;

  private Command.Result explain(String folder) {
    return Lastcall.command(
            "explain", "-f", "libs/kube/src/test/resources/captured/unknown-injected.json")
        .env(
            Map.of(
                "LASTCALL_CACHE_DIR", folder, "LASTCALL_JAVA_OPTIONS", "-Xlog:class+load:stderr"))
        .run();
  }

  private static String withoutAges(Command.Result result) {
    return result.out().replaceAll(" for \\d\\w+", "");
  }

  private List<Path> files(String suffix) throws IOException {
    try (Stream<Path> all = Files.find(cache, 2, (file, _) -> file.toString().endsWith(suffix))) {
      return all.toList();
    }
  }

  private void awaitArchive() {
    within(ofMinutes(5), "the archive").ignoreExceptions().until(() -> files(".lock").isEmpty());
  }

  @Test
  void laterRunsUseTheArchiveAndPrintTheSameEvenIfItIsDamaged() throws IOException {
    Command.Result first = explain(cache.toString());
    assertThat(first.err()).doesNotContain(SHARED);
    awaitArchive();

    Command.Result second = explain(cache.toString());
    assertThat(second.err()).contains(SHARED);
    assertThat(withoutAges(second)).isEqualTo(withoutAges(first)).contains("Rule:  work-ended");
    awaitArchive();

    Path archive = files(".jsa").getFirst();
    assertThat(archive.toFile().setWritable(true)).isTrue();
    try (FileChannel file = FileChannel.open(archive, StandardOpenOption.WRITE)) {
      file.truncate(file.size() / 2);
    }
    assertThat(withoutAges(explain(cache.toString()))).isEqualTo(withoutAges(first));
    assertThat(files(".lock")).as("two runs are recorded, and no more").isEmpty();
  }

  @Test
  void aCommandWorksWithNoFolderOrOneThatCannotBeCreated() throws IOException {
    Path file = Files.createFile(cache.resolve("file"));
    for (String folder : List.of("", file + "/below")) {
      Command.Result result = explain(folder);
      assertThat(result.out()).contains("Rule:  work-ended");
      assertThat(result.err()).doesNotContain("mkdir").doesNotContain(SHARED);
    }
  }
}
