package dev.lastcall.cli.demo;

import dev.lastcall.cli.options.ClusterOptions;
import dev.lastcall.cli.options.DataFolder;
import dev.lastcall.cli.run.AllInOne;
import dev.lastcall.cli.run.Logs;
import dev.lastcall.core.pod.Image;
import dev.lastcall.core.text.Resources;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.Clients;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Shows Lastcall at work, in a scratch namespace that it removes afterwards. */
@Command(
    description =
        "Show Lastcall at work, on a throwaway cluster in Docker or, with --context, in one scratch"
            + " namespace of yours.")
public final class Demo implements Callable<Integer> {
  @Mixin private final ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "A BusyBox image that the cluster can pull; by default busybox:1.37.")
  private String image = "busybox:1.37";

  /** The {@code ./lastcall} script passes this after it has started the local cluster. */
  @Option(names = "--on-local-cluster", hidden = true)
  private boolean onLocalCluster;

  /** The {@code ./lastcall} script asks this before it falls back to the local cluster. */
  @Option(names = "--find-docker", hidden = true)
  private boolean findDocker;

  @Spec private @Nullable CommandSpec spec;

  /** What to clean up, newest first. */
  private final Deque<AutoCloseable> cleanup = new ConcurrentLinkedDeque<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Logs.silence();
    if (findDocker) {
      return dockerAnswers() ? 0 : 1;
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanup.forEach(Demo::close)));
    Path data = Files.createTempDirectory("lastcall-demo");
    cleanup.push(() -> FileSystemUtils.deleteRecursively(data.toFile()));
    Supplier<KubernetesClient> clients =
        onLocalCluster || cluster.namesContext() ? cluster::connect : startInDocker(data);
    ApiClient api = new ApiClient(clients.get());
    DemoNamespace scratch =
        onLocalCluster
            ? new DemoNamespace(api, "127.0.0.1:5000/busybox:1", "127.0.0.1:5001/private:1")
            : new DemoNamespace(
                api, image, Image.of(image).repository() + ":lastcall-demo-missing");
    cleanup.push(scratch);
    // Only the local cluster's API server can call a webhook on this machine's loopback.
    DemoScenarios scenarios = new DemoScenarios(scratch, onLocalCluster);
    if (onLocalCluster) {
      try (Injector _ = new Injector(api, scratch)) {
        scenarios.hang("A webhook injects a sidecar, istio-proxy, that its author never heard of.");
      }
    } else {
      scenarios.hang("The Job's pod has a sidecar, istio-proxy.");
    }
    DemoScenarios.say("Starting Lastcall. Its decisions and actions follow, each with its time.");
    AllInOne lastcall =
        AllInOne.start(
            clients.get(), settings(scratch, data), Optional.empty(), new DataFolder(data));
    cleanup.push(lastcall);
    if (!lastcall.awaitReady()) {
      return 1;
    }
    scenarios.complete();
    scenarios.missingPullSecret();
    scenarios.wrongSecretKey();
    DemoScenarios.say(
        "That is all. Cleaning up. To see what it would do in your cluster, changing nothing:"
            + " lastcall scan");
    return 0;
  }

  private Supplier<KubernetesClient> startInDocker(Path data) throws IOException {
    if (Objects.requireNonNull(spec)
        .commandLine()
        .getParseResult()
        .hasMatchedOption("kubeconfig")) {
      throw new UserException("To use a cluster of your own, name its context with --context.");
    }
    if (!dockerAnswers()) {
      throw new UserException(
          "No Docker engine answers. Start one, or set DOCKER_HOST. To use one scratch namespace of"
              + " your own cluster: lastcall demo --context NAME");
    }
    DemoScenarios.say(
        "Starting Kubernetes in a privileged Docker container. The first time, Docker pulls "
            + K3sCluster.IMAGE
            + ".");
    K3sCluster k3s = new K3sCluster();
    cleanup.push(k3s);
    Path kubeconfig = k3s.start(data);
    return () -> Clients.connect(kubeconfig, null);
  }

  private static boolean dockerAnswers() {
    // The container image has no Testcontainers.
    return ClassUtils.isPresent("org.testcontainers.k3s.K3sContainer", null)
        && K3sCluster.dockerAnswers();
  }

  private static void close(AutoCloseable part) {
    try {
      part.close();
    } catch (Exception e) {
      System.err.println("Cannot clean up: " + UserException.describe(e));
    }
  }

  private Map<String, String> settings(DemoNamespace scratch, Path data) throws IOException {
    boolean throwaway = !cluster.namesContext();
    Path rules =
        Files.writeString(
            data.resolve("rules.yaml"), throwaway ? "" : Resources.text(Demo.class, "rules.yaml"));
    // These override the user's LASTCALL_* environment variables.
    return Map.of(
        "namespaces",
        scratch.namespace(),
        "dry-run",
        "false",
        "mode",
        "enforce",
        "ways",
        throwaway ? "quit,swap,conclude" : "quit",
        "rules-file",
        rules.toString());
  }
}
