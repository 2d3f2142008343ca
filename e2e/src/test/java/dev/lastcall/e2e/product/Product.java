package dev.lastcall.e2e.product;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lastcall as its users start it, in child processes that log to {@code e2e/target/logs}. */
public final class Product implements AutoCloseable {
  private static final String LATCH = "libs/kube/src/main/resources/dev/lastcall/kube/latch.yaml";
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final Map<String, String> env;
  private final List<String> args;
  private final Path data = Cluster.newFolder("data");
  private final Path logs = newLogFolder();
  private final List<Child> children = new ArrayList<>();
  private final Map<Service, Child> services = new EnumMap<>(Service.class);

  private Product(Map<String, String> env, String[] args) {
    this.env = env;
    this.args = List.of(args);
  }

  public static Product run(String... args) {
    return run(Map.of(), args);
  }

  /** {@code ./lastcall run ARGS}: everything in one process. */
  public static Product run(Map<String, String> env, String... args) {
    Product product = new Product(env, args);
    product.launchWithData("run", product.args, prints("Lastcall is ready"));
    return product.ready();
  }

  /** {@code ./lastcall run}, as soon as its port answers, which is before it is ready. */
  public static Product starting() {
    Product product = new Product(Map.of(), new String[0]);
    product.launchWithData(
        "run", List.of(), child -> child.get("/actuator/health/liveness").isPresent());
    return product.ready();
  }

  public static Product separate(String... args) {
    return separate(Map.of(), args);
  }

  /** A broker, and a process for each service, which gets the arguments. */
  public static Product separate(Map<String, String> env, String... args) {
    Cluster.kubectl("apply", "-f", Checkout.path(LATCH)).succeed();
    Product product = new Product(env, args);
    product.launchWithData("broker", List.of(), prints("Kafka is ready"));
    product.ready();
    for (Service service : Service.values()) {
      product.services.put(service, product.launchService(service));
    }
    return product.ready();
  }

  /** {@code ./lastcall admission ARGS} alone, with the heap that the chart's limit gives it. */
  public static Product webhook(String... args) {
    Product product = new Product(Map.of("LASTCALL_JAVA_OPTIONS", "-Xmx307m"), args);
    product.launchService("admission");
    return product.ready();
  }

  /** The process that was started first. */
  public Child first() {
    return children.getFirst();
  }

  /** The process that holds the broker; after {@link #run} it is the only one. */
  public Child broker() {
    return first();
  }

  /** The process that holds the service's first copy. */
  public Child service(Service service) {
    return services.getOrDefault(service, broker());
  }

  /** Starts another copy of one of the separate services, and returns when it is ready. */
  public Child add(Service service) {
    Child copy = launchService(service);
    copy.awaitReady();
    return copy;
  }

  /** Where the broker of {@link #separate} listens. */
  public String bootstrapServers() {
    return "127.0.0.1:" + broker().port();
  }

  public Path dataDir() {
    return data;
  }

  public void assertAliveWithNoHolds() {
    within(ofSeconds(30), "the holds to end")
        .untilAsserted(() -> assertThat(Cluster.holds()).isEmpty());
    assertThat(service(Service.ACTUATOR).isAlive()).isTrue();
  }

  /** Stops the broker last, so that the services can leave in good order. */
  @Override
  public void close() {
    children.reversed().forEach(Child::stop);
  }

  private static Predicate<Child> prints(String text) {
    return child -> child.output().stream().anyMatch(line -> line.contains(text));
  }

  private void launchWithData(String command, List<String> more, Predicate<Child> ready) {
    int port = Ports.free();
    launch(
        List.of(command, "--data-dir", data.toString(), "--port", Integer.toString(port)),
        more,
        port,
        ready);
  }

  private Child launchService(Service service) {
    return launchService(
        service.command(), "--lastcall.kafka.bootstrap-servers=" + bootstrapServers());
  }

  private Child launchService(String command, String... settings) {
    int port = Ports.free();
    return launch(
        Stream.concat(Stream.of(command, "--lastcall.port=" + port), Stream.of(settings)).toList(),
        args,
        port,
        child -> child.get("/actuator/health/readiness").isPresent());
  }

  private Child launch(List<String> words, List<String> more, int port, Predicate<Child> ready) {
    Path log = logs.resolve(words.getFirst() + "-" + port + ".log");
    Child child =
        new Child(Stream.concat(words.stream(), more.stream()).toList(), env, port, log, ready);
    children.add(child);
    return child;
  }

  private Product ready() {
    try {
      children.forEach(Child::awaitReady);
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Named after the test class that starts the product. */
  private static Path newLogFolder() {
    String prefix = caller() + "-";
    return Io.get(() -> Files.createTempDirectory(Files.createDirectories(Checkout.LOGS), prefix));
  }

  private static String caller() {
    return CALLERS.walk(frames ->
        frames
            .map(StackWalker.StackFrame::getDeclaringClass)
            .filter(type -> type != Product.class)
            .findFirst()
            .orElseThrow()
            .getSimpleName());
  }
}
