package dev.lastcall.e2e.bench;

import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Start time and idle resident memory. */
final class FootprintBench {
  private static final Duration SETTLING = ofSeconds(10);

  private FootprintBench() {}

  static void run() {
    try (Product product = Product.separate(Map.of("LASTCALL_CACHE_DIR", ""))) {
      services(product, "with no class archive");
    }
    try (Product product = Product.separate()) {
      Stream.of(Service.values()).map(product::service).forEach(Child::stop);
      ClassCache.await();
      Stream.of(Service.values()).map(product::service).forEach(Child::start);
      services(product, "with its archive");
    }
    allInOne("the first time");
    ClassCache.await();
    allInOne("with its archive");
  }

  private static void services(Product product, String how) {
    Map<Service, Double> starts = new EnumMap<>(Service.class);
    for (Service service : Service.values()) {
      product.service(service).stop();
      ClassCache.await();
      starts.put(service, Bench.secondsOf(product.service(service)::start));
    }
    Bench.rest(SETTLING);
    starts.forEach((service, seconds) ->
        report(
            service.name().toLowerCase(Locale.ROOT) + ", " + how,
            seconds,
            product.service(service)));
  }

  private static void allInOne(String how) {
    long start = System.nanoTime();
    try (Product product = Product.run()) {
      double seconds = (System.nanoTime() - start) / 1e9;
      Bench.rest(SETTLING);
      report("`lastcall run`, " + how, seconds, product.broker());
    }
  }

  private static void report(String what, double seconds, Child child) {
    Bench.report(
        "Footprint: " + what,
        "ready in %.1f s; %d MiB resident".formatted(seconds, Usage.residentMib(child.pid())));
  }
}
