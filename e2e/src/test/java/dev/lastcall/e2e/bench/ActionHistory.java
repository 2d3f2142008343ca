package dev.lastcall.e2e.bench;

import dev.lastcall.e2e.product.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.node.ObjectNode;

/**
 * The action records of one ended pod. Of ten pods, seven are swapped and restored, one is
 * concluded as well, one is failed, and one is reported before it is failed.
 */
record ActionHistory(int number, Instant since) {
  private static final List<String> TEAMS =
      List.of("vision", "speech", "search", "ads", "billing", "fraud", "etl");

  static Stream<ProducerRecord<String, String>> of(int from, int pods, Duration period) {
    Instant start = Instant.now().minus(period).minus(Duration.ofHours(1));
    return IntStream.range(from, pods)
        .mapToObj(i -> new ActionHistory(i, start.plus(period.dividedBy(pods).multipliedBy(i))))
        .flatMap(ActionHistory::records);
  }

  private Stream<ProducerRecord<String, String>> records() {
    List<String> steps =
        switch (number % 10) {
          case 0 -> List.of("mark", "fail");
          case 1 -> List.of("mark", "warn", "fail");
          case 2 -> List.of("swap", "conclude", "restore");
          default -> List.of("swap", "restore");
        };
    return IntStream.range(0, steps.size())
        .boxed()
        .flatMap(i -> step(steps.get(i), since.plusSeconds((stuck() ? 150 : 10) * (i + 1L))));
  }

  private boolean stuck() {
    return number % 10 < 2;
  }

  private String cause() {
    return stuck() ? "ImageNotFound" : "WorkEnded";
  }

  private String job() {
    return "nightly-training-" + number;
  }

  private Stream<ProducerRecord<String, String>> step(String step, Instant at) {
    String uid = new UUID(number, 1).toString();
    String namespace = "team-" + number % 203;
    String pod = job() + "-x7k2p";
    ObjectNode record =
        Topics.JSON
            .createObjectNode()
            .put("schemaVersion", 1)
            .put("at", at.toString())
            .put("uid", uid)
            .put("namespace", namespace)
            .put("pod", pod);
    record
        .putObject("owner")
        .put("apiVersion", "batch/v1")
        .put("kind", "Job")
        .put("name", job())
        .put("uid", new UUID(number, 2).toString());
    record
        .put("action", step.equals("fail") ? "cleanup" : stuck() ? "wait" : "terminate")
        .put("step", step)
        .putArray("containers")
        .add("log-shipper");
    record
        .put("outcome", "started")
        .put("reason", cause())
        .put(
            "message",
            stuck()
                ? "Container main cannot start: rpc error: code = NotFound desc = failed to pull"
                    + " and unpack image \"registry.example/ml/trainer:2027.1\": not found. Push"
                    + " the image for this platform, or correct its name or tag."
                : "The work has ended: main exited 0. Stopping log-shipper by changing its image.")
        .put("rule", stuck() ? "needs-fixing" : "work-ended");
    String started = record.toString();
    String path = "/api/v1/namespaces/" + namespace;
    record
        .put("outcome", "done")
        .putArray("calls")
        .add("PATCH " + path + "/pods/" + pod + " 200")
        .add("POST " + path + "/events 201");
    if (!step.equals("restore") && !step.equals("mark")) {
      describeHang(record.putObject("hang"));
    }
    return Stream.of(started, record.toString())
        .map(value -> new ProducerRecord<>("lastcall.actions", uid, value));
  }

  private void describeHang(ObjectNode hang) {
    int team = number % TEAMS.size();
    hang.put("cause", cause()).put("since", since.toString()).put("scheduled", number % 30 != 0);
    hang.putObject("requests")
        .put("cpu", 0.5 + team)
        .put("memory", (2L + team % 3) << 30)
        .put("gpu", team < 2 ? 4 - team : 0);
    String controller = new UUID(number, 2).toString();
    hang.putObject("labels")
        .put("app.kubernetes.io/name", "trainer")
        .put("batch.kubernetes.io/controller-uid", controller)
        .put("batch.kubernetes.io/job-name", job())
        .put("controller-uid", controller)
        .put("job-name", job())
        .put("team", TEAMS.get(team));
  }
}
