package dev.lastcall.e2e.commands;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.workload.Images;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new user does first. */
@NeedsCluster
@Tag("long")
class FirstUseIT {
  @TempDir private Path folder;

  @Test
  void theDemoRunsOnItsOwnCluster() {
    assertThat(Lastcall.command("demo", "--local").succeed())
        .containsSubsequence(
            "A webhook injects",
            "still running",
            "terminate (quit)",
            "The Job is complete",
            "PullDenied",
            "exceeded quota",
            "KeyMissing",
            "the next pod has run");
  }

  @Test
  void theDemoKeepsToOneNamespaceOfTheUsersCluster() {
    String context = Cluster.kubectl("config", "current-context").succeed().strip();
    assertThat(Lastcall.command("demo", "--context", context, "--image", Images.BUSYBOX).succeed())
        .containsSubsequence(
            "still running", "The Job is complete", "delete done", "the next pod has run")
        .doesNotContain("hold node");
    within(ofMinutes(1), "the namespace to go")
        .untilAsserted(() ->
            assertThat(Cluster.kubectl("get", "namespaces").succeed())
                .doesNotContain("lastcall-demo"));
  }

  @Test
  void theLocalClusterAsksBeforeItInstallsASystemPackage() throws IOException {
    Path aptGet = Files.writeString(folder.resolve("apt-get"), "#!/bin/sh\necho apt-get $*\n");
    assertThat(aptGet.toFile().setExecutable(true)).isTrue();
    // The program "script" gives the command a terminal.
    Command install =
        Command.of("script", "-qec", "dev/cluster install some-package", "/dev/null")
            .env(Map.of("PATH", folder + ":" + System.getenv("PATH")));

    assertThat(install.input("n\n").run().out())
        .contains("they stay installed: some-package", "nothing was installed")
        .doesNotContain("apt-get update");
    assertThat(install.input("y\n").succeed())
        .containsSubsequence("Go on?", "apt-get install", "some-package");
  }

  @Test
  void theReleaseArchiveFinishesAPod() throws IOException {
    Command.of(
            "sh",
            "-c",
            "tar -C \"$0\" --strip-components=1 -xzf cli/target/lastcall-*.tar.gz",
            folder.toString())
        .succeed();
    Process lastcall =
        new ProcessBuilder(folder.resolve("bin/lastcall").toString(), "run", "--data-dir", "data")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try (Scratch scratch = new Scratch("archive")) {
      scratch.createJob("task", Kind.SWAP.task("ran")).awaitPhase("Succeeded", ofMinutes(1));
      assertThat(scratch.marks()).containsExactly("ran");
    } finally {
      lastcall.destroy();
      lastcall.onExit().join();
    }
  }
}
