package dev.lastcall.e2e.real;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Spark, with an image that holds the application {@code sum.py}. */
final class Spark {
  static final String DRIVER = "spark-kubernetes-driver";

  private static final String CHILD_OF_INIT = "ps -o pid,ppid | awk '$2 == 1 { print $1 }'";
  private static final String FILES =
      Checkout.path("e2e/src/test/resources/dev/lastcall/e2e/real/spark");

  /** Several JVMs start at once on few cores, and none lives long enough to gain from C2. */
  private static final String JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path folder = Programs.folder("spark");
  private final String python = folder + "/bin/python";
  private final String javaHome = folder + "/lib/jvm";
  private final String home =
      Command.of(python, "-c", "import pyspark; print(pyspark.__path__[0])").succeed().strip();
  private final String image = publishImage();

  /** Submits in cluster mode. The application stays busy for so long after it prints its result. */
  Application submit(Scratch scratch, int busySeconds, String... settings) {
    scratch.kubectl(
        "create",
        "rolebinding",
        "spark",
        "--clusterrole=edit",
        "--serviceaccount=" + scratch.name() + ":default");
    Command submit =
        Command.of(home + "/bin/spark-submit", "--deploy-mode", "cluster", "--name", "sum")
            .with("--master", "k8s://" + Cluster.client().getMasterUrl())
            .with("--conf", "spark.kubernetes.namespace=" + scratch.name())
            .with("--conf", "spark.kubernetes.container.image=" + image)
            .with("--conf", "spark.kubernetes.submission.waitAppCompletion=false")
            .with("--conf", "spark.executor.instances=1")
            .with("--conf", "spark.ui.enabled=false")
            .env(
                Map.of(
                    "SPARK_HOME", home,
                    "JAVA_HOME", javaHome,
                    "JAVA_TOOL_OPTIONS", JVM_OPTIONS,
                    "SPARK_LOCAL_IP", "127.0.0.1"));
    for (String role : List.of("driver", "executor")) {
      String prefix = "spark.kubernetes." + role;
      submit
          .with("--conf", prefix + ".request.cores=50m")
          .with("--conf", prefix + ".volumes.hostPath.spark.options.path=" + folder)
          .with("--conf", prefix + ".volumes.hostPath.spark.mount.path=" + folder)
          .with("--conf", prefix + ".volumes.hostPath.spark.mount.readOnly=true");
    }
    for (String setting : settings) {
      submit.with("--conf", setting);
    }
    submit.with("local:///app/sum.py", Integer.toString(busySeconds)).succeed();
    return new Application(scratch, scratch.history().await(pod -> hasRole(pod, "driver")));
  }

  /** A submitted application. Closing it saves the driver's log. */
  record Application(Scratch scratch, PodLife driver) implements AutoCloseable {
    /** All that there have been, including those that Spark has deleted. */
    List<PodLife> executors() {
      return scratch.history().pods().stream().filter(pod -> hasRole(pod, "executor")).toList();
    }

    String log() {
      return scratch.log(driver, DRIVER);
    }

    /** Sends SIGKILL to the driver's JVM, which is the only child of the container's init. */
    void killDriver() {
      String pid =
          scratch.kubectl("exec", driver.name(), "-c", DRIVER, "--", "sh", "-c", CHILD_OF_INIT);
      // The exec can die with the container, so its status says nothing.
      Cluster.kubectl("-n", scratch.name(), "exec", driver.name(), "-c", DRIVER)
          .with("--", "kill", "-KILL", pid.strip())
          .run();
    }

    @Override
    public void close() {
      Io.run(() ->
          Files.writeString(
              Files.createDirectories(Checkout.LOGS.resolve("spark"))
                  .resolve(scratch.name() + ".log"),
              log()));
    }
  }

  private static boolean hasRole(PodLife pod, String role) {
    return role.equals(pod.latest().getMetadata().getLabels().get("spark-role"));
  }

  private String publishImage() {
    Path root = Programs.rootFor("/bin/bash", python, javaHome + "/lib/server/libjvm.so");
    Programs.copy(root, "/bin/bash", "/usr/bin/env");
    Command.of("cp", "-r", FILES, root + "/app").succeed();
    // Hadoop looks up the user's name.
    Io.run(() ->
        Files.writeString(
            Files.createDirectories(root.resolve("etc")).resolve("passwd"),
            "root:x:0:0::/tmp:/bin/sh\n"));
    return Programs.publish(
        "spark:1",
        root,
        Map.of(
            "Entrypoint",
            List.of(folder + "/bin/tini", "--", "/app/entrypoint"),
            "Env",
            List.of(
                "PATH=/bin",
                "SPARK_HOME=" + home,
                "JAVA_HOME=" + javaHome,
                "JAVA_TOOL_OPTIONS=" + JVM_OPTIONS,
                "PYSPARK_PYTHON=" + python)));
  }
}
